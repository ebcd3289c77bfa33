//===- HostFloatsTest.cpp - A plan's float opcodes against APFloat --------===//
// RUN: %unit/HostFloatsTest

#include "gpuidx/Plan/Arithmetic.h"
#include "llvm/ADT/APFloat.h"
#include <cfenv>
#include <cmath>
#include <gtest/gtest.h>
#include <random>

using namespace llvm;
using namespace gpuidx::plan;

static constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

static int64_t bitsOf(const APFloat &X) {
  return X.bitcastToAPInt().getSExtValue();
}

static int64_t at(Opcode Op, const APFloat &A, const APFloat &B) {
  return apply({Op, uint8_t(A.bitcastToAPInt().getBitWidth())}, bitsOf(A),
               bitsOf(B), 0);
}

static APFloat as(const fltSemantics &Type, APFloat X) {
  bool Rounded;
  X.convert(Type, Nearest, &Rounded);
  return X;
}

TEST(HostFloats, RoundOnce) {
  std::mt19937_64 R(1); // NOLINT(bugprone-random-generator-seed): must repeat.
  auto Moderate = [&] {
    // Short significands make ties.
    auto Significand = double(int64_t(R() | 1ULL << 62) >> R() % 62 | 1);
    return APFloat(
        std::ldexp(Significand, int(R() % 119) - 60 - std::ilogb(Significand)));
  };
  for (const fltSemantics *Type :
       {&APFloat::IEEEsingle(), &APFloat::IEEEdouble()})
    for (int Round = 0; Round < 100000; ++Round) {
      APFloat Given = Moderate(), X = as(*Type, Given),
              Y = as(*Type, Moderate()), Whole(*Type);
      auto Bits = uint8_t(APFloat::getSizeInBits(*Type));
      ASSERT_EQ(at(Opcode::FloatAdd, X, Y), bitsOf(X + Y));
      ASSERT_EQ(at(Opcode::FloatMul, X, Y), bitsOf(X * Y));
      ASSERT_EQ(at(Opcode::FloatDiv, X, Y), bitsOf(X / Y));
      X.clearSign();
      ASSERT_EQ(at(Opcode::FloatSqrt, X, X),
                bitsOf(Bits == 32 ? APFloat(std::sqrt(X.convertToFloat()))
                                  : APFloat(std::sqrt(X.convertToDouble()))));
      APFloat Other = Bits == 32 ? Given : as(APFloat::IEEEsingle(), Given);
      ASSERT_EQ(apply({Opcode::FloatResize, Bits}, bitsOf(Other), 0, 0),
                bitsOf(as(*Type, Other)));
      int64_t N = int64_t(R()) >> R() % 64;
      Whole.convertFromAPInt(APInt(64, N), /*IsSigned=*/true, Nearest);
      ASSERT_EQ(apply({Opcode::FloatOf, Bits}, N, 0, 0), bitsOf(Whole));
    }
}

TEST(HostFloats, LeaveOddValuesToTheDevice) {
  APFloat One(1.F), Zero(0.F);
  for (float Odd : {INFINITY, NAN, 0x1p60F, 0x1p-61F, 0x1p-140F})
    for (Opcode Op : {Opcode::FloatAdd, Opcode::FloatMul, Opcode::FloatDiv}) {
      EXPECT_EQ(at(Op, APFloat(Odd), One), NoFloat);
      EXPECT_EQ(at(Op, One, APFloat(-Odd)), NoFloat);
    }
  EXPECT_EQ(at(Opcode::FloatDiv, One, Zero), NoFloat);
  EXPECT_EQ(at(Opcode::FloatSqrt, -One, One), NoFloat);
  EXPECT_EQ(at(Opcode::FloatSqrt, -Zero, One), bitsOf(-Zero));
  EXPECT_EQ(apply({Opcode::FloatResize, 64}, NoFloat, 0, 0), NoFloat);
}

TEST(HostFloats, NeedRoundingToNearest) {
  for (int Mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(Mode);
    int64_t Third = at(Opcode::FloatDiv, APFloat(1.), APFloat(3.));
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(Third, NoFloat);
  }
}
