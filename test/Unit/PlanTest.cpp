//===- PlanTest.cpp - Arithmetic, scheduling and the stored format --------===//
// RUN: %unit/PlanTest
//
// test/Plan/sanitized.test runs it too.

#include "../Plan/Inputs/Plans.h"
#include "gpuidx/Plan/Arithmetic.h"
#include "gpuidx/Plan/Evaluator.h"
#include "gpuidx/Plan/Explain.h"
#include "gpuidx/Plan/Format.h"
#include <fstream>
#include <gtest/gtest.h>

using namespace gpuidx::plan;
using namespace gpuidx::plan::test;

static int64_t at(unsigned Bits, Opcode Op, int64_t A, int64_t B = 0) {
  return apply({Op, uint8_t(Bits)}, A, B, 0);
}

TEST(Plan, WrappingArithmetic) {
  EXPECT_EQ(at(32, Opcode::Add, INT32_MAX, 1), INT32_MIN);
  EXPECT_EQ(at(8, Opcode::Mul, 16, 17), 16);
  EXPECT_EQ(at(32, Opcode::UDiv, -1, 2), INT32_MAX);
  EXPECT_EQ(at(32, Opcode::URem, -1, 10), 5);
  EXPECT_EQ(at(64, Opcode::SDiv, -7, 2), -3);
  EXPECT_EQ(at(64, Opcode::SRem, -7, 2), -1);
  for (Opcode Op : {Opcode::UDiv, Opcode::SDiv, Opcode::URem, Opcode::SRem})
    EXPECT_EQ(at(64, Op, 5, 0), 0);
  EXPECT_EQ(at(64, Opcode::SDiv, INT64_MIN, -1), INT64_MIN);
  EXPECT_EQ(at(32, Opcode::SDiv, INT32_MIN, -1), INT32_MIN);
  EXPECT_EQ(at(64, Opcode::SRem, INT64_MIN, -1), 0);
  for (Opcode Op : {Opcode::Shl, Opcode::LShr, Opcode::AShr})
    EXPECT_TRUE(at(32, Op, -1, 32) == 0 && at(64, Op, -1, -1) == 0);
  EXPECT_EQ(at(32, Opcode::Shl, 1, 31), INT32_MIN);
  EXPECT_TRUE(at(32, Opcode::LShr, -1, 31) == 1 &&
              at(32, Opcode::AShr, -8, 1) == -4);
  EXPECT_TRUE(at(16, Opcode::UMin, -1, 3) == 3 &&
              at(16, Opcode::SMin, -1, 3) == -1);
  EXPECT_TRUE(at(16, Opcode::UMax, -1, 3) == -1 &&
              at(16, Opcode::SMax, -1, 3) == 3);
  EXPECT_EQ(at(1, Opcode::SignedLess, -2, 0), -1);
  EXPECT_EQ(at(1, Opcode::UnsignedLess, -2, 0), 0);
  EXPECT_EQ(at(1, Opcode::Equal, 2, 4), 0);
  EXPECT_EQ(at(8, Opcode::Convert, 0x180), -128);
  EXPECT_EQ(apply({Opcode::Select}, -1, 4, 5), 4);
  EXPECT_EQ(apply({Opcode::LowBits, 64, 0, 0, 0, 32}, -1, 0, 0), UINT32_MAX);
}

TEST(Plan, ExactArithmetic) {
  EXPECT_EQ(at(64, Opcode::ExactAdd, INT64_MAX - 1, 1), INT64_MAX);
  EXPECT_EQ(at(64, Opcode::ExactAdd, INT64_MAX, 2), Overflow);
  EXPECT_EQ(at(64, Opcode::ExactMul, 1LL << 32, 1LL << 32), Overflow);
  EXPECT_EQ(at(64, Opcode::ExactDiv, -7, 2), -4);
  EXPECT_EQ(at(64, Opcode::ExactDiv, 7, -3), 7);
  EXPECT_EQ(at(64, Opcode::ExactDiv, UINT32_MAX, 0), UINT32_MAX);
  EXPECT_EQ(at(64, Opcode::ExactDiv, 1LL << 32, 2), 1LL << 31);
  for (Opcode Op : {Opcode::ExactAdd, Opcode::ExactMul, Opcode::ExactMin,
                    Opcode::ExactMax, Opcode::ExactDiv})
    for (int64_t Other : {-1, 0, 2})
      EXPECT_TRUE(at(64, Op, Overflow, Other) == Overflow &&
                  at(64, Op, Other, Overflow) == Overflow);
}

TEST(Plan, CountsBits) {
  EXPECT_EQ(at(32, Opcode::PopCount, -1), 32);
  EXPECT_EQ(at(64, Opcode::PopCount, 0x505), 4);
  EXPECT_EQ(at(32, Opcode::LeadingZeros, -1), 0);
  EXPECT_EQ(at(32, Opcode::LeadingZeros, 0), 32);
  EXPECT_EQ(at(64, Opcode::LeadingZeros, 5), 61);
}

TEST(Plan, WideMultipliers) {
  std::vector<int64_t> Edges{INT64_MAX, 7, 641, 1000000007};
  for (unsigned Bit = 1; Bit < 63; ++Bit)
    for (int64_t Step : {-1, 0, 1})
      Edges.push_back((1LL << Bit) + Step);
  for (int64_t D : Edges) {
    __uint128_t Multiplier = uint64_t(at(64, Opcode::WideMultiplier, D));
    int64_t Shift = 64 - at(64, Opcode::LeadingZeros, D - 1),
            Last = INT64_MAX / D * D;
    std::vector<int64_t> Dividends = Edges;
    Dividends.insert(Dividends.end(), {0, Last - 1, Last});
    for (int64_t X : Dividends)
      ASSERT_EQ(int64_t(Multiplier * X * 2 >> 64 >> Shift), X / D);
  }
}

TEST(Plan, MagicNumbers) {
  Random R(1); // NOLINT(bugprone-random-generator-seed): must repeat.
  constexpr int64_t Limit = 1LL << 31;
  std::vector<int64_t> Edges;
  for (unsigned Bit = 0; Bit <= 31; ++Bit)
    for (int64_t Step : {-1, 0, 1})
      Edges.push_back((1LL << Bit) + Step);
  std::vector<int64_t> Divisors = Edges;
  Divisors.insert(Divisors.end(), {INT64_MIN, -1, 1LL << 32, INT64_MAX});
  for (int I = 1; I <= 5000; ++I)
    Divisors.insert(Divisors.end(), {I, int64_t(R() % Limit >> R() % 20)});

  // Through the evaluator, as a launch gets them.
  const Evaluator Fast(
      Kernel{"k",
             {{"d", 8}},
             {{Opcode::Argument},
              {Opcode::Constant, 64, 0, 0, 0, 1},
              {Opcode::MagicMultiplier, 32},
              {Opcode::MagicShift, 32}},
             {{"v", {}, {1, 1, 1}, {1, 1, 1}, 8, {{2, 0, 4}, {3, 4, 4}}}}});
  for (int64_t Given : Divisors) {
    uint32_t Magic[MaxExtraSize / 4];
    const void *Arguments[] = {&Given};
    Geometry Shape{{1, 1, 1}, {1, 1, 1}};
    EXPECT_EQ(Fast.choose(Arguments, Shape, Magic), 0);
    const int64_t D = std::clamp<int64_t>(Given, 1, Limit);
    const int64_t LastMultiple = (Limit - 1) / D * D;
    std::vector<int64_t> Dividends = Edges;
    Dividends.insert(Dividends.end(),
                     {D - 1, D, D + 1, LastMultiple - 1, LastMultiple});
    for (int64_t X : Dividends)
      if (X >= 0 && X < Limit) {
        ASSERT_EQ(uint64_t(2 * X) * Magic[0] >> 32 >> Magic[1],
                  uint64_t(X / D));
      }
  }
}

TEST(Plan, RandomKernels) {
  Random R(1); // NOLINT(bugprone-random-generator-seed): must repeat.
  constexpr unsigned Kernels = 300, Launches = 20;
  unsigned WithVariant = 0;
  for (unsigned I = 0; I < Kernels; ++I) {
    // So many variants outgrow the decision tree, and reach the chain.
    Kernel K = randomKernel(R, 20 + R() % 200, I % 10 ? R() % 9 : MaxVariants);
    ASSERT_EQ(validate(K), "");
    DecodeError Error;
    const std::string Bytes = encode({{K}});
    std::optional<Plan> Copy = decode(Bytes, Error);
    ASSERT_TRUE(Copy && encode(*Copy) == Bytes);
    Random Twin = R;
    unsigned Count = checkRandomLaunches(K, R, Launches);
    EXPECT_EQ(checkRandomLaunches(Copy->Kernels[0], Twin, Launches), Count);
    WithVariant += Count;
  }
  EXPECT_TRUE(WithVariant > Kernels * Launches / 4);
  checkRandomLaunches(randomKernel(R, MaxNodes, 8), R, 4);
}

TEST(Plan, RandomKernelsWithCosts) {
  Random R(2); // NOLINT(bugprone-random-generator-seed): must repeat.
  constexpr unsigned Kernels = 600, Launches = 20;
  unsigned Plain = 0, WithCosts = 0;
  for (unsigned I = 0; I < Kernels; ++I) {
    // Few nodes make many that are equal, which loading merges.
    Kernel K = randomKernel(R, 10 + R() % 30, I % 20 ? R() % 9 : MaxVariants);
    Kernel Costly = K;
    addRandomCosts(Costly, R);
    DecodeError Error;
    const std::string Bytes = encode({{Costly}});
    std::optional<Plan> Copy = decode(Bytes, Error);
    ASSERT_TRUE(Copy && encode(*Copy) == Bytes);
    K.On = Costly.On;
    Random Twin = R;
    Plain += checkRandomLaunches(K, R, Launches);
    WithCosts += checkRandomLaunches(Copy->Kernels[0], Twin, Launches);
  }
  // The original wins some of the launches, and the variants others.
  EXPECT_LT(WithCosts, Plain * 9 / 10);
  EXPECT_GT(WithCosts, Plain / 2);
}

/// What the sample's kernel chooses for dense rows, and why not its first
/// variant. The evaluator and `explain` must agree.
static std::pair<int, std::string> choose(const Kernel &K, uint32_t Blocks) {
  const int64_t Dst = 0, N = 1000, Shape[] = {7, 7};
  const void *Arguments[] = {&Dst, &N, Shape};
  Geometry Launch{{Blocks, 1, 1}, {256, 1, 1}};
  Explanation Why = explain(K, Arguments, Launch);
  char Extra[MaxExtraSize];
  EXPECT_EQ(Evaluator(K).choose(Arguments, Launch, Extra), Why.Chosen);
  EXPECT_EQ(Launch.Block[0], Why.Chosen == 0 ? 64U : 256U);
  return {Why.Chosen, Why.Refusals.empty() ? "" : Why.Refusals[0].Reason};
}

TEST(Plan, ResidentThreadsAreThoseOfTheCard) {
  Kernel K = samplePlanWithCosts().Kernels[0];
  K.Variants[0].Cost = {};
  for (uint32_t Multiprocessors : {132, 16}) {
    K.On.Multiprocessors = Multiprocessors;
    const uint32_t Full = Multiprocessors * K.On.Threads / 256;
    EXPECT_EQ(choose(K, Full).first, 0);
    EXPECT_EQ(choose(K, Full - 1).first, 1);
  }
}

TEST(Plan, Rivals) {
  constexpr uint32_t Blocks = 1 << 20;
  constexpr Work Slow{4000, 32, 1, 32};
  const std::string Expects = "the cost model expects ";
  Kernel K = samplePlanWithCosts().Kernels[0];
  EXPECT_EQ(choose(K, Blocks).first, 0);
  K.Variants[0].Cost = Slow;
  EXPECT_EQ(choose(K, Blocks),
            std::pair(1, Expects + "rows__gpuidx_narrow to be faster"));
  K.Variants[1].Cost = Slow;
  EXPECT_EQ(choose(K, Blocks),
            std::pair(Original, Expects + "the original to be faster"));
  // Nothing is passed over for a version whose cost is not known.
  K.Cost = {};
  EXPECT_EQ(choose(K, Blocks).first, 0);
}

TEST(Plan, ACPUAsksMoreOfAGrain) {
  constexpr uint32_t Blocks = 1 << 20;
  Kernel K = samplePlanWithCosts().Kernels[0];
  const auto Grain = float(K.Variants[0].Grain);
  K.Cost = {300, 8, 1, 32};
  K.Variants[1].Cost = {40, 8, 1, 32};
  K.Variants[0].Cost = {30 * Grain, 8 * Grain, 1, 32};
  EXPECT_EQ(choose(K, Blocks).first, 0);
  K.On.IsCPU = true;
  EXPECT_EQ(choose(K, Blocks).first, 1);
  K.Variants[0].Cost.Instructions = 10 * Grain;
  EXPECT_EQ(choose(K, Blocks).first, 0);
}

TEST(Plan, ACPUKeepsTheOriginalForASmallGain) {
  Kernel K = samplePlanWithCosts().Kernels[0];
  K.Cost = {50, 8, 1, 32};
  K.Variants[1].Cost = {40, 8, 1, 32};
  EXPECT_EQ(choose(K, 1).first, 1);
  K.On.IsCPU = true;
  EXPECT_EQ(choose(K, 1).first, Original);
}

TEST(Plan, ACPUKeepsTheOriginalWithinItsCache) {
  Kernel K = samplePlanWithCosts().Kernels[0];
  K.On.IsCPU = true, K.On.Multiprocessors = 2;
  K.Cost = K.Variants[1].Cost = {17, 8, 1, 32};
  K.Variants[0].Cost = {16, 32, 1, 32};
  EXPECT_EQ(choose(K, 1 << 20).first, 0);
  EXPECT_EQ(choose(K, 1024).first, Original);
}

TEST(Plan, ARivalMustApplyWheneverTheVariantDoes) {
  Kernel K = samplePlanWithCosts().Kernels[0];
  K.Cost = {};
  K.Variants[0].Cost = {4000, 32, 1, 32};
  Condition &First = K.Variants[1].Conditions[0];
  --First.Max;
  EXPECT_EQ(choose(K, 1 << 20).first, 0);
  First.Max += 2;
  EXPECT_EQ(choose(K, 1 << 20).first, 1);
  // Loading merges equal nodes, which must not change the rivals.
  K.Nodes.push_back(Node(K.Nodes[First.Value]));
  First.Value = K.Nodes.size() - 1;
  EXPECT_EQ(choose(K, 1 << 20).first, 0);
}

TEST(Plan, Limits) {
  const Limits CUDA;
  EXPECT_TRUE(isLegal({{INT32_MAX, 65535, 65535}, {4, 4, 64}}, CUDA));
  EXPECT_FALSE(isLegal({{1U << 31, 1, 1}, {1, 1, 1}}, CUDA));
  EXPECT_FALSE(isLegal({{1, 65536, 1}, {1, 1, 1}}, CUDA));
  EXPECT_FALSE(isLegal({{1, 1, 0}, {1, 1, 1}}, CUDA));
  EXPECT_FALSE(isLegal({{1, 1, 1}, {1, 0, 1}}, CUDA));
  EXPECT_FALSE(isLegal({{1, 1, 1}, {1, 1, 65}}, CUDA));
  EXPECT_FALSE(isLegal({{1, 1, 1}, {33, 32, 1}}, CUDA));
  Limits HIP;
  HIP.Global[0] = UINT32_MAX;
  EXPECT_TRUE(isLegal({{(1 << 22) - 1, 1, 1}, {1024, 1, 1}}, HIP));
  EXPECT_FALSE(isLegal({{1 << 22, 1, 1}, {1024, 1, 1}}, HIP));
}

TEST(Plan, Damage) {
  EXPECT_EQ(checksum("123456789"), 0xcbf43926);
  const std::string Bytes = encode(samplePlanWithCosts());
  DecodeError Error;
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_TRUE(!decode(Bytes.substr(0, Size), Error) &&
                Error.What == DecodeError::Truncated);
  for (size_t Bit = 0; Bit < 8 * Bytes.size(); ++Bit) {
    std::string Flipped = Bytes;
    Flipped[Bit / 8] ^= 1 << Bit % 8;
    EXPECT_TRUE(!decode(Flipped, Error) && !Error.Message.empty());
  }
  EXPECT_TRUE(!decode(Bytes + "\n", Error) &&
              Error.What == DecodeError::Corrupt);
}

/// A plan with a good checksum is still refused if it breaks a rule.
template <typename Change>
static void expectRefusal(const char *Why, Change Do) {
  Plan P = samplePlan();
  Do(P.Kernels[0]);
  DecodeError Error;
  EXPECT_TRUE(!decode(encode(P), Error) &&
              Error.Message.find(Why) != std::string::npos)
      << Why;
}

TEST(Plan, Validation) {
  expectRefusal("before it", [](Kernel &K) { K.Nodes[10].A = 10; });
  expectRefusal("outside", [](Kernel &K) { K.Nodes[9].Immediate = 9; });
  expectRefusal("outside", [](Kernel &K) { K.Nodes[9].Immediate = -8; });
  expectRefusal("outside", [](Kernel &K) { K.Nodes[9].A = 3; });
  expectRefusal("width", [](Kernel &K) { K.Nodes[10].Bits = 0; });
  expectRefusal("dimension", [](Kernel &K) { K.Nodes[0].Immediate = 3; });
  expectRefusal("fit", [](Kernel &K) { K.Variants[1].ExtraSize = 15; });
  expectRefusal("large", [](Kernel &K) { K.Variants[1].ExtraSize = 513; });
  expectRefusal("geometry", [](Kernel &K) { K.Variants[0].Grid[2] = 99; });
  expectRefusal("twice", [](Kernel &K) { K.Name = "plain"; });
  expectRefusal("cost", [](Kernel &K) { K.Cost.Waits = MaxWork + 1; });
  expectRefusal("cost", [](Kernel &K) { K.Cost.Registers = UINT32_MAX; });
  expectRefusal("cost", [](Kernel &K) { K.Variants[1].Cost.Bytes = 1e18F; });
  expectRefusal("grain", [](Kernel &K) { K.Variants[0].Grain = 0; });
  for (auto Field : CardFields)
    for (uint32_t Value : {0U, MaxCardField + 1})
      expectRefusal("card", [&](Kernel &K) { K.On.*Field = Value; });
}

static std::string stored(const std::string &Name) {
  std::ifstream File(GPUIDX_SAMPLE_PLANS "/" + Name, std::ios::binary);
  return {std::istreambuf_iterator<char>(File), {}};
}

TEST(Plan, Version1IsReadWhole) {
  DecodeError Error;
  std::optional<Plan> Old = decode(stored("sample-v1.plan"), Error);
  ASSERT_TRUE(Old) << Error.Message;
  EXPECT_EQ(encode(*Old), encode(samplePlan()));
}

TEST(Plan, TheEncoderStillWritesVersion2) {
  EXPECT_EQ(encode(samplePlanWithCosts()), stored("sample-v2.plan"));
}

TEST(Plan, OnlyAFlagMakesVersion3) {
  Plan P = samplePlan();
  P.Kernels[1].IgnoresBlocks = true;
  const std::string Bytes = encode(P);
  EXPECT_EQ(Bytes[8], 3);
  DecodeError Error;
  std::optional<Plan> Copy = decode(Bytes, Error);
  ASSERT_TRUE(Copy) << Error.Message;
  EXPECT_FALSE(Copy->Kernels[0].IgnoresBlocks);
  EXPECT_TRUE(Copy->Kernels[1].IgnoresBlocks);
  EXPECT_EQ(encode(*Copy), Bytes);
}
