//===- NDRangeTest.cpp - From an OpenCL launch to a plain grid ------------===//
// RUN: %unit/NDRangeTest

#include "gpuidx/Plan/NDRange.h"
#include "gtest/gtest.h"

using namespace gpuidx::plan;

namespace {

using Sizes = std::vector<size_t>;
using Triple = std::array<uint32_t, 3>;

struct Plain : testing::Test {
  Plain() {
    K.IgnoresBlocks = true;
    K.On.Multiprocessors = 4;
  }
  /// Why not, or nothing. An empty list stands for a null pointer.
  std::string make(const Sizes &Global, const Sizes &Local = {},
                   const Sizes &Offset = {}) {
    auto Data = [](const Sizes &S) { return S.empty() ? nullptr : S.data(); };
    const char *Reason = makePlain(
        K, {uint32_t(Global.size()), Data(Offset), Data(Global), Data(Local)},
        Limits, Shape);
    return Reason ? Reason : "";
  }

  Kernel K;
  GroupLimits Limits;
  Geometry Shape{};
};

const std::string NotLegal = "the launch is empty or not legal";

TEST_F(Plain, WholeGroupsStayAsTheyAre) {
  K.IgnoresBlocks = false;
  EXPECT_EQ(make({60, 8}, {6, 2}, {0, 0}), "");
  EXPECT_EQ(Shape.Grid, (Triple{10, 4, 1}));
  EXPECT_EQ(Shape.Block, (Triple{6, 2, 1}));
  EXPECT_EQ(make({60, 8}, {6, 2}, {0, 1}), "it has a global offset");
  EXPECT_NE(make({1 << 20}), "");
}

TEST_F(Plain, WhatTheDriverRefusesIsLeftToIt) {
  EXPECT_EQ(make({}), NotLegal);
  EXPECT_EQ(make({1, 1, 1, 1}), NotLegal);
  EXPECT_EQ(make({64, 0}), NotLegal);
  EXPECT_EQ(make({64}, {0}), NotLegal);
  EXPECT_EQ(make({64, 64}, {32, 32}), "");
  EXPECT_EQ(make({64, 64}, {64, 32}), NotLegal);
  Limits.Sizes[1] = 16;
  EXPECT_EQ(make({64, 64}, {32, 32}), NotLegal);
  Limits.Required = {64, 1, 1};
  EXPECT_EQ(make({1 << 20}, {64}), "");
  EXPECT_EQ(make({1 << 20}, {32}), NotLegal);
  EXPECT_NE(make({1 << 20}), "");
}

TEST_F(Plain, PartialGroupsNeedTheDeviceAndTheKernel) {
  EXPECT_EQ(make({64000}, {96}), "its last work-group is partial");
  Limits.AllowsPartial = true;
  EXPECT_EQ(make({64000}, {96}), "");
  EXPECT_EQ(Shape.Block, (Triple{256, 1, 1}));
  K.IgnoresBlocks = false;
  EXPECT_EQ(make({64000}, {96}), "its last work-group is partial");
}

TEST_F(Plain, NothingIsTruncated) {
  constexpr size_t Big = size_t{1} << 32;
  EXPECT_EQ(make({Big + 64}, {64}), "");
  EXPECT_EQ(Shape.Grid[0], (1U << 26) + 1);
  EXPECT_EQ(make({Big}), "");
  EXPECT_EQ(Shape.Grid[0], 1U << 24);
  EXPECT_EQ(make({Big * 64 + 64}, {64}), "the launch is too large");
  EXPECT_EQ(make({Big, Big, 2}), "the launch is too large");
  EXPECT_EQ(make({Big + 64}, {Big + 64}), NotLegal);
  EXPECT_EQ(make({64}, {64}, {Big}), "it has a global offset");
}

TEST_F(Plain, OnlyAGoodBlockIsPicked) {
  const std::string None = "no good local size divides its global size";
  EXPECT_EQ(make({1000003}), None);
  EXPECT_EQ(make({size_t{1000003} * 32}), None);
  EXPECT_EQ(make({1009, 1024}), None);
  EXPECT_EQ(make({256}),
            "it has too few threads for us to pick its local size");
  EXPECT_EQ(make({777000}), "");
  EXPECT_EQ(Shape.Block, (Triple{250, 1, 1}));
  EXPECT_EQ(make({3, 4096}), "");
  EXPECT_EQ(Shape.Block, (Triple{3, 64, 1}));
  K.On.IsCPU = true;
  EXPECT_EQ(make({1 << 20}), "");
  EXPECT_EQ(Shape.Block, (Triple{1024, 1, 1}));
}

TEST_F(Plain, APickedBlockDividesAndIsLegal) {
  Limits.Sizes = {100, 8, 2};
  Limits.Threads = 200;
  unsigned Picked = 0;
  for (size_t X = 1; X < 300; ++X)
    for (size_t Y : {1, 7, 48, 1000}) {
      const Sizes Global{X, Y, 60};
      if (!make(Global).empty())
        continue;
      ++Picked;
      EXPECT_TRUE(fits(Shape, 3, Limits));
      for (unsigned D = 0; D < 3; ++D)
        EXPECT_EQ(size_t{Shape.Grid[D]} * Shape.Block[D], Global[D]);
    }
  EXPECT_GT(Picked, 500U);
}

TEST_F(Plain, AVariantKeepsTheDimensions) {
  EXPECT_TRUE(fits({{8, 2, 1}, {64, 1, 1}}, 2, Limits));
  EXPECT_FALSE(fits({{8, 2, 1}, {64, 1, 1}}, 1, Limits));
  EXPECT_FALSE(fits({{8, 1, 1}, {64, 2, 1}}, 1, Limits));
  EXPECT_FALSE(fits({{8, 1, 1}, {2048, 1, 1}}, 1, Limits));
}

} // namespace
