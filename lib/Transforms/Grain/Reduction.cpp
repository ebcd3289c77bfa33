#include "Threads.h"
#include "llvm/IR/InstIterator.h"
using namespace llvm;
using namespace gpuidx;
bool gpuidx::threadsCooperate(Function &F, const Target &T) {
  return any_of(instructions(F),
                [&](Instruction &I) { return T.cooperation(I).has_value(); });
}
std::vector<Draft> gpuidx::grainReduction(const Draft &Base,
                                          const Options &Opts,
                                          FunctionAnalysisManager &FAM,
                                          std::string &WhyNot) {
  return {};
}
