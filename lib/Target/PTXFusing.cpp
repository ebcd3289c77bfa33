//===- PTXFusing.cpp - Where ptxas may fuse -------------------------------===//
//
// PTX leaves it open whether a `mul` and an `add` that name no rounding mode
// are fused. ptxas 13.0 does it, for sm_80 to sm_120, if the two are in one
// basic block and nothing but sums uses the product. It unrolls loops first,
// which can bring them together, and an approximate division ends in a `mul`.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Target/Fusing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace {

struct Statement {
  SmallVector<StringRef, 4> Opcode, Operands;
  unsigned Block;

  bool is(StringRef Word) const { return is_contained(Opcode, Word); }
  ArrayRef<StringRef> sources() const {
    return ArrayRef(Operands).drop_front();
  }
  bool isUnrounded() const {
    return Opcode.back().ltrim('b').starts_with("f") && !is("rn") &&
           !is("rz") && !is("rm") && !is("rp");
  }
  bool isSum() const { return (is("add") || is("sub")) && isUnrounded(); }
  bool isProduct() const {
    return isUnrounded() && (is("mul") || is("div") ||
                             // With `.ftz` it needs no scaling.
                             (is("rcp") && !is("ftz")));
  }
  bool isCopy() const { return is("mov") || is("neg"); }
};

/// Positions of statements, from Begin to End inclusive.
struct Span {
  size_t Begin, End;
  bool contains(size_t At) const { return Begin <= At && At <= End; }
};

class Listing {
public:
  explicit Listing(StringRef Text);
  bool mayFuse() const;

private:
  bool hasConstantTrips(Span Loop) const;
  bool mayMeet(size_t Product, size_t Sum, ArrayRef<size_t> OtherUses) const;

  std::vector<Statement> Code;
  StringMap<SmallVector<size_t, 2>> Readers;
  StringSet<> SetToConstant;
  /// Those that ptxas may unroll, and whether it may do so fully.
  SmallVector<std::pair<Span, bool>> Loops;
};

} // namespace

Listing::Listing(StringRef Text) {
  StringMap<size_t> Labels;
  SmallVector<StringRef> Lines;
  SplitString(Text, Lines, "\n;");
  unsigned Block = 0;
  for (StringRef Line : Lines) {
    SmallVector<StringRef> Words;
    SplitString(Line.split("//").first, Words, " \t,{}");
    if (!Words.empty() && Words[0].starts_with("@"))
      Words.erase(Words.begin());
    if (!Words.empty() && Words[0].consume_back(":")) {
      Labels[Words[0]] = Code.size();
      ++Block;
    }
    if (Words.size() < 2)
      continue;
    Statement S{{}, {Words.begin() + 1, Words.end()}, Block};
    Words[0].split(S.Opcode, '.');
    for (StringRef Source : S.sources())
      Readers[Source].push_back(Code.size());
    if (S.is("mov") && !S.Operands.back().starts_with("%"))
      SetToConstant.insert(S.Operands[0]);
    Code.push_back(S);
    if (!S.is("bra"))
      continue;
    ++Block;
    if (auto Head = Labels.find(S.Operands[0]);
        Head != Labels.end() &&
        Code[Head->second].Operands[0] != "\"nounroll\"")
      Loops.push_back({{Head->second, Code.size() - 1}, false});
  }
  for (auto &[Loop, Fully] : Loops)
    Fully = hasConstantTrips(Loop);
}

bool Listing::hasConstantTrips(Span Loop) const {
  return any_of(seq_inclusive(Loop.Begin, Loop.End), [&](size_t At) {
    const Statement &S = Code[At];
    return S.is("setp") && all_of(S.sources(), [&](StringRef Source) {
             return !Source.starts_with("%") || SetToConstant.contains(Source);
           });
  });
}

bool Listing::mayMeet(size_t Product, size_t Sum,
                      ArrayRef<size_t> OtherUses) const {
  if (any_of(OtherUses, [&](size_t At) {
        return At > Product && Code[At].Block == Code[Product].Block;
      }))
    return false;
  if (Product < Sum && Code[Product].Block == Code[Sum].Block)
    return true;
  return any_of(Loops, [&](const std::pair<Span, bool> &Entry) {
    Span Loop = Entry.first;
    if (Loop.contains(Product) != Loop.contains(Sum))
      return Entry.second;
    return Loop.contains(Sum) && Sum < Product &&
           none_of(OtherUses, [&](size_t At) { return Loop.contains(At); });
  });
}

bool Listing::mayFuse() const {
  for (size_t Product = 0; Product < Code.size(); ++Product) {
    if (!Code[Product].isProduct())
      continue;
    SmallVector<StringRef> Holders{Code[Product].Operands[0]};
    SmallVector<size_t> Sums, OtherUses;
    for (size_t N = 0; N < Holders.size(); ++N)
      for (size_t At : Readers.lookup(Holders[N]))
        if (!Code[At].isCopy())
          (Code[At].isSum() ? Sums : OtherUses).push_back(At);
        else if (!is_contained(Holders, Code[At].Operands[0]))
          Holders.push_back(Code[At].Operands[0]);
    if (any_of(Sums,
               [&](size_t Sum) { return mayMeet(Product, Sum, OtherUses); }))
      return true;
  }
  return false;
}

bool gpuidx::assemblerMayFuse(StringRef Assembly) {
  return Listing(Assembly).mayFuse();
}
