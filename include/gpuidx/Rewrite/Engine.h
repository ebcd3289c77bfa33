//===- Engine.h - Making versions of a kernel -------------------*- C++ -*-===//
//
// The in-place pass, variants and grains all make their versions here:
//
//   Engine E(Kernel, ...);
//   Version V(E, Assume::IfLikely);
//   V.advance(Step::Narrow);
//   if (pays(V.cost(), Before, V.G, E.Card))
//     V.take(Step::Install, ...);
//
// Steps.def has the steps and the reasons for their order.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_REWRITE_ENGINE_H
#define GPUIDX_REWRITE_ENGINE_H

#include "gpuidx/Options/Options.h"
#include "gpuidx/Rewrite/CostModel.h"
#include "gpuidx/Rewrite/Layouts.h"
#include "gpuidx/Rewrite/Remarks.h"
#include "llvm/IR/PassManager.h"

namespace gpuidx {

enum class Step {
#define STEP(Name, Whose) Name,
#include "gpuidx/Rewrite/Steps.def"
};

/// What the versions of one kernel share.
struct Engine {
  /// Where is the site at which their guards will be tested.
  Engine(llvm::Function &Original, const Target &T, Site Where,
         const Options &Opts, llvm::FunctionAnalysisManager &FAM);
  Engine(const Engine &) = delete;

  /// An estimate for the kernel, as it will be if no version replaces it.
  Cost originalCost() const;

  llvm::Function &Original;
  const Options &Opts;
  llvm::FunctionAnalysisManager &FAM;
  LaunchProgram Program;
  /// The card that versions are compared on.
  plan::Card Card;
  /// What holds in every launch.
  Guard NoGuard;
  /// The suffixes of the versions that were not made, and why.
  std::vector<std::pair<std::string, remark::Kind>> Refused;
};

/// A copy of a kernel that is right when its guard holds and it is launched
/// with its own geometry. It leaves the module again unless it is installed.
class Version {
public:
  Version(Engine &E, Assume How);
  /// A copy, with one more word in its suffix if Word is not empty.
  Version fork(const llvm::Twine &Word = "") const;
  std::string suffixWith(const llvm::Twine &Word) const;

  /// Takes the engine's own steps, up to and with Last.
  void advance(Step Last);
  /// Takes those before S, and then S by calling Work. After a refusal, which
  /// is recorded, the version is of no use.
  Refusal take(Step S, llvm::function_ref<Refusal()> Work);
  /// Records that the fork with this word is not made.
  void refuse(const remark::Kind &Why, const llvm::Twine &Word = "") const;

  /// An estimate of what a thread does, with the guard if it tests that.
  Cost cost() const;
  bool fitsRegisters() const;
  /// An estimate, without a plan's values, which are read where they are
  /// needed.
  unsigned ownRegisters() const;

  /// For Step::Install: moves the blocks to the front of the original, or gives
  /// the function away. The caller of `release` sets Home.
  void moveIntoOriginal();
  llvm::Function *release() { return Copy.release(); }
  llvm::Function *Home = nullptr;

  llvm::Function &kernel() const { return Home ? *Home : *Copy; }
  Engine &engine() const { return *E; }
  const Options &options() const { return E->Opts; }
  LaunchProgram &program() const { return E->Program; }
  const Target &target() const { return E->Program.target(); }

  Guard G;
  /// How far the coming steps may go in adding to the guard.
  Assume How;
  std::string Suffix;
  Remarks Report;

  /// \name Only where the host tests the guard
  /// @{
  Layouts Arrays;
  std::array<NodeId, 3> Grid{}, Block{};
  unsigned Grain = 1;
  /// Whether its accesses count on variables in shared memory being aligned for
  /// vectors.
  bool AlignsSharedMemory = false;
  /// Set if the version may stand for a longer grid than the caller's, which
  /// does the same work. Everything else here is then about that grid.
  struct Stretch {
    NodeId Grid;
    /// On the launch as the caller gave it, like Grid.
    Guard::Condition Needed;
  };
  std::optional<Stretch> Stretched;
  /// @}

private:
  Version(Engine &E, llvm::Function &From, Guard G, Assume How);
  void takeOwn(Step S);
  void finish(Step S);

  struct Eraser {
    void operator()(llvm::Function *F) const;
  };
  Engine *E;
  std::unique_ptr<llvm::Function, Eraser> Copy;
  Step Reached = Step::Clone;
};

} // namespace gpuidx

#endif
