//===- InlinePTX.cpp - The inline assembly of Triton and libdevice --------===//
//
// A list of statements, each `[@[!]$N] OPCODE OPERAND, ...`: moves, loads and
// stores (also predicated and of vectors), float arithmetic, exit and trap.
//
//===----------------------------------------------------------------------===//

#include "Translator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

namespace {

class Assembly {
public:
  explicit Assembly(Translator &T) : T(T), B(T.B) {}

  bool bindOperands(const CallInst &Call);
  bool runStatement(StringRef Text);
  /// The outputs, and then the inputs, as `$N` numbers them.
  Scalars Registers;

private:
  Scalar *named(StringRef Operand);
  Scalar read(StringRef Operand);
  void write(Scalar &Register, Scalar New);
  Value *address(StringRef Operand, bool IsShared);
  bool runAccess(StringRef Opcode, StringRef Place, StringRef List);
  bool runArithmetic(StringRef Opcode, ArrayRef<StringRef> Operands);
  void use(Value *Shadow);

  Translator &T;
  IRBuilder<> &B;
  Value *Predicate = nullptr;
};

} // namespace

bool Assembly::bindOperands(const CallInst &Call) {
  for (const Leaf &L :
       leaves(Call.getType(), Call.getModule()->getDataLayout()))
    Registers.push_back(
        {Constant::getNullValue(T.hostType(L.Type)), T.clean()});
  for (const Value *Arg : Call.args())
    append_range(Registers, T.get(Arg));
  auto Constraints =
      cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints();
  erase_if(Constraints, [](const InlineAsm::ConstraintInfo &C) {
    return C.Type == InlineAsm::isClobber;
  });
  // Otherwise an operand is a vector, whose lanes share one register.
  if (Constraints.size() != Registers.size())
    return false;
  for (auto [C, Register] : zip(Constraints, Registers))
    if (C.hasMatchingInput())
      write(Register, Registers[C.MatchingInput]);
  return true;
}

Scalar *Assembly::named(StringRef Operand) {
  unsigned Number;
  Operand = Operand.trim();
  if (!Operand.consume_front("$") || Operand.getAsInteger(10, Number) ||
      Number >= Registers.size())
    return nullptr;
  return &Registers[Number];
}

/// Bits is null if the operand is not understood.
Scalar Assembly::read(StringRef Operand) {
  if (Scalar *Register = named(Operand))
    return *Register;
  Operand = Operand.trim();
  if (Operand.consume_front("%"))
    return {readPTXRegister(T, Operand), T.clean()};
  int64_t Number;
  return {Operand.getAsInteger(0, Number) ? nullptr : B.getInt64(Number),
          T.clean()};
}

void Assembly::write(Scalar &Register, Scalar New) {
  New.Bits = T.fromWord(T.toWord(New.Bits), Register.Bits->getType());
  if (Predicate)
    New = {B.CreateSelect(Predicate, New.Bits, Register.Bits),
           B.CreateSelect(Predicate, New.Shadow, Register.Shadow)};
  Register = New;
}

void Assembly::use(Value *Shadow) {
  T.use(Predicate ? B.CreateSelect(Predicate, Shadow, T.clean()) : Shadow);
}

/// For `[ $N ]` or `[ $N + OFFSET ]`.
Value *Assembly::address(StringRef Operand, bool IsShared) {
  if (!Operand.consume_front("[") || !Operand.consume_back("]"))
    return nullptr;
  auto [Name, Plus] = Operand.split('+');
  Scalar *Base = named(Name);
  int64_t Offset = 0;
  if (!Base || (!Plus.empty() && Plus.trim().getAsInteger(0, Offset)))
    return nullptr;
  use(Base->Shadow);
  return B.CreateAdd(T.generic(Base->Bits, IsShared ? SharedSpace : 0),
                     B.getInt64(Offset));
}

bool Assembly::runAccess(StringRef Opcode, StringRef Place, StringRef List) {
  StringRef Type = Opcode.rsplit('.').second;
  unsigned Width;
  if (Type.empty() || Type.drop_front().getAsInteger(10, Width) ||
      !is_contained({8u, 16u, 32u, 64u}, Width) || Opcode.contains(".local") ||
      Opcode.contains(".param"))
    return false;
  SmallVector<StringRef> Elements;
  List.trim("{} \t").split(Elements, ',');
  Value *Address = address(Place, Opcode.contains(".shared"));
  if (!Address || !isPowerOf2_64(Elements.size()))
    return false;

  Align Claimed(Width / 8 * Elements.size());
  for (auto [Index, Element] : enumerate(Elements)) {
    uint64_t Offset = Index * Width / 8;
    Value *At = B.CreateAdd(Address, B.getInt64(Offset));
    if (Opcode.starts_with("st.")) {
      Scalar Stored = read(Element);
      if (!Stored.Bits)
        return false;
      use(Stored.Shadow);
      T.store(T.fromWord(T.toWord(Stored.Bits), B.getIntNTy(Width)), At,
              commonAlignment(Claimed, Offset), Predicate);
      continue;
    }
    Scalar *Register = named(Element);
    if (!Register)
      return false;
    Value *Loaded = T.load(B.getIntNTy(Width), At,
                           commonAlignment(Claimed, Offset), Predicate);
    write(*Register,
          {B.CreateIntCast(Loaded, B.getInt64Ty(), Type[0] == 's'), T.clean()});
  }
  return true;
}

bool Assembly::runArithmetic(StringRef Opcode, ArrayRef<StringRef> Operands) {
  Scalar *Register = Operands.size() > 1 ? named(Operands.front()) : nullptr;
  if (!Register)
    return false;
  SmallVector<Value *, 3> Args;
  Scalar Result{nullptr, T.clean()};
  bool IsMove = Opcode.starts_with("mov.") && Operands.size() == 2;
  for (StringRef Operand : Operands.drop_front()) {
    Scalar S = read(Operand);
    if (!S.Bits || (!IsMove && !named(Operand)))
      return false;
    Args.push_back(S.Bits);
    Result.Shadow = T.either(Result.Shadow, S.Shadow);
  }
  if (IsMove)
    Result.Bits = Args.front();
  else if (Opcode.ends_with(".f32") || Opcode.ends_with(".f64"))
    Result.Bits = translatePTXFloat(
        T, {Opcode, Args,
            Opcode.ends_with(".f32") ? B.getFloatTy() : B.getDoubleTy()});
  if (Result.Bits)
    write(*Register, Result);
  return Result.Bits;
}

/// Splits at the commas that are not between braces.
static SmallVector<StringRef> splitOperands(StringRef Text) {
  SmallVector<StringRef> Result;
  while (!(Text = Text.trim()).empty()) {
    size_t End = Text.find(',', Text.starts_with("{") ? Text.find('}') : 0);
    Result.push_back(Text.take_front(End).rtrim());
    Text = Text.substr(End).substr(1);
  }
  return Result;
}

static StringRef takeWord(StringRef &Text) {
  StringRef Word = Text.take_front(Text.find_first_of(" \t\n"));
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

bool Assembly::runStatement(StringRef Text) {
  Predicate = nullptr;
  if (Text.consume_front("@")) {
    bool Negated = Text.consume_front("!");
    Scalar *Condition = named(takeWord(Text));
    if (!Condition || !Condition->Bits->getType()->isIntegerTy(1))
      return false;
    T.use(Condition->Shadow);
    Predicate = Negated ? B.CreateNot(Condition->Bits) : Condition->Bits;
  }
  StringRef Opcode = takeWord(Text);
  SmallVector<StringRef> Operands = splitOperands(Text);
  if (Opcode == "exit" || Opcode == "trap") {
    T.stopIf(Predicate ? Predicate : B.getTrue(),
             Opcode == "exit" ? Incident::Exit : Incident::Fault, Opcode);
    return true;
  }
  // A third operand is a cache policy, which only affects speed.
  if (Opcode.starts_with("ld.") && Operands.size() >= 2)
    return runAccess(Opcode, Operands[1], Operands[0]);
  if (Opcode.starts_with("st.") && Operands.size() >= 2)
    return runAccess(Opcode, Operands[0], Operands[1]);
  return Opcode.empty() || Opcode.starts_with("createpolicy.") ||
         runArithmetic(Opcode, Operands);
}

std::optional<Scalars> cpu::translateInlinePTX(Translator &T,
                                               const CallInst &Call) {
  Assembly Code(T);
  if (!Code.bindOperands(Call))
    return std::nullopt;
  SmallVector<StringRef> Statements;
  StringRef(cast<InlineAsm>(Call.getCalledOperand())->getAsmString())
      .split(Statements, ';');
  for (StringRef Statement : Statements)
    if (!Code.runStatement(Statement.trim()))
      return std::nullopt;
  Code.Registers.truncate(
      leaves(Call.getType(), Call.getModule()->getDataLayout()).size());
  return Code.Registers;
}
