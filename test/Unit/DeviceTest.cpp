//===- DeviceTest.cpp - Choosing for the device at hand -------------------===//
// DEFINE: %{devices} = sm_90/132 sm_90/16 sm_90 gfx1100/48
// RUN: env STANDIN_DEVICES="%{devices}" %unit/DeviceTest

#include "../../lib/Runtime/Registry.h"
#include "LaunchFixture.h"
#include "gpuidx/Harness/Card.h"

using namespace gpuidx::plan;

namespace {

Card cardFor(const gpuidx_device *Device) {
  return gpuidx_kernel(makeKernel("k"), Device).Source.On;
}

TEST(Description, ZeroKeepsWhatThePlanAssumes) {
  gpuidx_device Nothing{sizeof(Nothing)};
  for (auto Field : CardFields) {
    EXPECT_EQ(cardFor(&Nothing).*Field, cards::H100.*Field);
    EXPECT_EQ(cardFor(nullptr).*Field, cards::H100.*Field);
  }
}

TEST(Description, AnOlderCallerHasNoCPU) {
  gpuidx_device Device{sizeof(Device)};
  Device.is_cpu = 1;
  EXPECT_TRUE(cardFor(&Device).IsCPU);
  Device.size = offsetof(gpuidx_device, is_cpu);
  EXPECT_FALSE(cardFor(&Device).IsCPU);
}

TEST(Description, EachFieldArrives) {
  gpuidx_device Device{sizeof(Device), 2, 3, 4, 5, 6, 7};
  Card C = cardFor(&Device);
  EXPECT_EQ((std::array{C.Multiprocessors, C.Threads, C.Blocks, C.Registers,
                        C.Megahertz, C.GigabytesPerSecond}),
            (std::array{2U, 3U, 4U, 5U, 6U, 7U}));
}

TEST(Description, BandwidthFollowsTheMultiprocessors) {
  gpuidx_device Half{sizeof(Half), cards::H100.Multiprocessors / 2};
  EXPECT_NEAR(cardFor(&Half).GigabytesPerSecond,
              cards::H100.GigabytesPerSecond / 2.0, 1);
}

TEST(Description, MeansTheSameToTheHarness) {
  gpuidx_device Small{sizeof(Small), 16, 1536};
  Card OfHarness = gpuidx::harness::CardFacts{Small}.over(cards::H100);
  for (auto Field : CardFields)
    EXPECT_EQ(OfHarness.*Field, cardFor(&Small).*Field);
}

TEST(Description, OfAnEarlierOrLaterRelease) {
  gpuidx_device Earlier{offsetof(gpuidx_device, threads), 2, 3};
  EXPECT_EQ(cardFor(&Earlier).Multiprocessors, 2U);
  EXPECT_EQ(cardFor(&Earlier).Threads, cards::H100.Threads);
  struct {
    gpuidx_device Known;
    uint32_t More[64];
  } Later{{sizeof(Later), 2}, {1}};
  EXPECT_EQ(cardFor(&Later.Known).Multiprocessors, 2U);
}

TEST(Description, AbsurdFiguresGiveAValidCard) {
  for (uint32_t N : {1U, UINT32_MAX}) {
    gpuidx_device Device{sizeof(Device), N, N, N, N, N};
    EXPECT_EQ(validate(gpuidx_kernel(makeKernel("k"), &Device).Source), "");
  }
}

TEST(PlanForDevice, LeavesItsSourceAloneAndOutlivesIt) {
  auto Choose = [](const gpuidx_plan *P) {
    const uint32_t Grid[] = {256, 1, 1}, Block[] = {256, 1, 1};
    gpuidx_launch Launch;
    Call C;
    gpuidx_choose(gpuidx_plan_find(P, "k"), Grid, Block, C.arguments().data(),
                  &Launch);
    return std::string(Launch.name);
  };
  std::string Bytes = encode({{makeKernel("k")}});
  gpuidx_plan *Largest, *Small;
  ASSERT_EQ(gpuidx_plan_load(Bytes.data(), Bytes.size(), &Largest, nullptr, 0),
            GPUIDX_PLAN_OK);
  gpuidx_device Device{sizeof(Device), 16};
  ASSERT_EQ(gpuidx_plan_for_device(Largest, &Device, &Small), GPUIDX_PLAN_OK);
  EXPECT_EQ(Choose(Largest), "k__gpuidx_narrow");
  gpuidx_plan_free(Largest);
  EXPECT_EQ(Choose(Small), "k__gpuidx_grain");
  gpuidx_plan_free(Small);
}

using Devices = LaunchFixture;

TEST_P(Devices, EachHasItsOwnThreshold) {
  // 256 blocks fill 32 multiprocessors, and 1280 fill 160.
  for (int Round = 0; Round < 2; ++Round)
    for (int Device : {0, 1}) {
      GPU(SetDevice)(Device);
      EXPECT_EQ(launch({256}), Device ? Grain : Narrow);
      EXPECT_EQ(launch({1280}), Grain);
    }
}

TEST_P(Devices, TheRuntimesFiguresBecomeTheCard) {
  GPU(SetDevice)(GetParam() ? 3 : 1);
  launch();
  Card C;
  gpuidx::launch::PlannedKernel::find(Handle)->forEachPlan(
      [&](const auto &Plan) { C = Plan.Chooser.Source.On; });
  // HIP reports 48 pairs of compute units. CUDA's peak is 3352 GB/s.
  EXPECT_EQ((std::array{C.Multiprocessors, C.Threads, C.Megahertz}),
            (GetParam() ? std::array{96U, 1024U, 2100U}
                        : std::array{16U, 2048U, 1980U}));
  EXPECT_NEAR(C.GigabytesPerSecond,
              GetParam() ? cards::H100.GigabytesPerSecond * 96.0 / 132 : 3352,
              1);
}

TEST_P(Devices, OneThatDoesNotAnswerIsThePlansCard) {
  GPU(SetDevice)(2);
  EXPECT_EQ(launch({1024}), Narrow);
  EXPECT_EQ(launch({1280}), Grain);
}

TEST_P(Devices, NothingIsTimedUnlessAskedFor) {
  launch({}, 50);
  EXPECT_EQ(count(Grain), 50U);
  EXPECT_EQ(Test.EventsMade, 0U);
}

INSTANTIATE_TEST_SUITE_P(, Devices, testing::Bool(), runtimeName);

} // namespace
