//===- TuningTest.cpp - GPUIDX_TUNE, on simulated clocks ------------------===//
// DEFINE: %{tune} = env GPUIDX_TUNE=1 STANDIN_DEVICES="sm_90/132 sm_90/132"
// RUN: %{tune} %unit/TuningTest
// RUN: %{tune} GPUIDX_GRAPHS=1 GPUIDX_COOPERATIVE=1 %unit/TuningTest

#include "gpuidx/tuning.h"
#include "../../lib/Runtime/Tuning/Shapes.h"
#include "../../lib/Runtime/Tuning/Stopwatch.h"
#include "LaunchFixture.h"
#include <regex>
#include <thread>

using gpuidx::launch::Shapes;
using gpuidx::launch::Stopwatch;
using gpuidx::launch::Trial;

extern "C" {
int cudaDeviceReset();
int gpuidx_cudaLaunchKernelExC(const void *, const void *, void **);
int gpuidx_hipExtLaunchKernel(const void *, Dim3, Dim3, void **, size_t,
                              uintptr_t, void *, void *, int);
}

namespace {

/// Enough launches for a trial of three versions to end.
constexpr size_t Enough = 3 * Trial::Samples + 2;

class Tuning : public LaunchFixture {
protected:
  void setTimes(double OfGrain, double OfNarrow, double OfOriginal) {
    Time = [=](Version V, const Call &, int) {
      return std::array{OfGrain, OfNarrow, OfOriginal}[V];
    };
  }

  /// The kernel's part of the table, with single spaces.
  std::string section() const {
    char *Bytes = nullptr;
    size_t Size = 0;
    FILE *Memory = open_memstream(&Bytes, &Size);
    gpuidx_print_tuning(Memory);
    std::fclose(Memory);
    std::string Text = std::regex_replace(Bytes, std::regex(" +"), " ");
    std::free(Bytes);
    size_t At = Text.find(" " + Name + "\n");
    if (At == Text.npos)
      return "";
    size_t Start = Text.rfind('\n', At) + 1;
    return Text.substr(Start, Text.find("\n\n", At) + 1 - Start);
  }
  testing::AssertionResult shows(const std::string &Part) const {
    std::string Text = section();
    return testing::AssertionResult(Text.find(Part) != Text.npos) << Text;
  }
};

// Which version wins.

TEST_P(Tuning, ALongLaunchThatIsFarBehindStopsEarly) {
  setTimes(/*OfGrain=*/9000, /*OfNarrow=*/2000, /*OfOriginal=*/3900);
  launch({}, Enough + 20);
  EXPECT_EQ(count(Grain), 1 + 3U);
  EXPECT_EQ(count(Original), Trial::Samples);
  EXPECT_EQ(launch(), Narrow);
}

TEST_P(Tuning, TheFastestRunsFromThenOn) {
  setTimes(20, 10, 40);
  EXPECT_EQ(launch({}, 100), Narrow);
  EXPECT_EQ(count(Grain), Trial::Samples + 1);
  EXPECT_EQ(count(Original), Trial::Samples);
  EXPECT_EQ(Test.EventsRecorded, 2 * 3 * Trial::Samples);
  EXPECT_EQ(Test.EventsMade, 2U);
  EXPECT_EQ(section(), " 100 100 40.0 12.5 3.20x " + Name +
                           "\n"
                           " 6 6 40.0 40.0 1.00x the original\n"
                           " 7 7 40.0 20.0 2.00x __gpuidx_grain\n"
                           " 87 87 40.0 10.0 4.00x __gpuidx_narrow\n"
                           " shapes: 1; settled: 1; against the model: 1\n");
}

TEST_P(Tuning, TheOriginalCanWin) {
  setTimes(20, 20, 10);
  EXPECT_EQ(launch({}, Enough), Original);
}

TEST_P(Tuning, ATieGoesToTheModel) {
  setTimes(100, 99, 99);
  EXPECT_EQ(launch({}, Enough), Grain);
  EXPECT_TRUE(shows("0.99x __gpuidx_grain"));
  setTimes(2.4, 2, 2); // Within the resolution of events.
  EXPECT_EQ(launch({8192}, Enough), Grain);
}

TEST_P(Tuning, AVariantThatTheModelPassesOverIsTried) {
  install([](gpuidx::plan::Kernel &K) {
    K.Cost = {100, 8, 1, 16};
    K.Variants[Grain].Cost = {100000, 32, 1, 16};
    K.Variants[Narrow].Cost = {50, 8, 1, 16};
  });
  setTimes(10, 20, 30);
  EXPECT_EQ(launch(), Narrow);
  EXPECT_EQ(launch({}, Enough), Grain);
}

TEST_P(Tuning, ASlowFirstLaunchDoesNotCount) {
  Time = [&](Version V, const Call &, int) {
    return (V == Narrow ? 10 : 20) + (V == Narrow && !count(V) ? 5000 : 0);
  };
  EXPECT_EQ(launch({}, Enough), Narrow);
  EXPECT_TRUE(shows("20.0 10.0 2.00x __gpuidx_narrow"));
}

TEST_P(Tuning, OtherWorkBetweenTheEventsDoesNotDeposeTheBest) {
  Time = [&](Version V, const Call &, int) {
    return V != Grain ? 20 : count(Grain) == 3 ? 10 : 300;
  };
  EXPECT_EQ(launch({}, Enough), Grain);
  EXPECT_TRUE(shows("8 0 - - - __gpuidx_grain"));
}

TEST_P(Tuning, ALuckySampleWinsNothing) {
  Time = [&](Version V, const Call &, int) {
    return V == Grain ? 10 : count(V) == 2 ? 1 : 20;
  };
  EXPECT_EQ(launch({}, Enough), Grain);
}

TEST_P(Tuning, ARhythmInTheProgramFavoursNoVersion) {
  for (uint32_t Period : {2, 3})
    for (uint32_t Phase = 0; Phase < Period; ++Phase) {
      install([](gpuidx::plan::Kernel &) {});
      Ran.clear();
      Time = [&](Version, const Call &, int) {
        return Ran.size() % Period == Phase ? 10 : 20;
      };
      // The small grid leaves two versions.
      EXPECT_EQ(launch({Period == 2 ? 256U : 4096U}, Enough),
                Period == 2 ? Narrow : Grain);
    }
}

// What a shape is.

TEST_P(Tuning, AShapeThatComesOnceIsNotTimed) {
  for (uint32_t Blocks = 2048; Blocks < 8192; Blocks += 256)
    EXPECT_EQ(launch({Blocks}), Grain);
  EXPECT_EQ(Test.EventsMade, 0U);
  EXPECT_TRUE(shows("24 0 - - - " + Name));
}

TEST_P(Tuning, NorIsOneWithNoValidVariant) {
  Call Negative;
  Negative.Width = -1;
  launch(Negative, Enough);
  EXPECT_EQ(Test.EventsRecorded, 0U);
}

TEST_P(Tuning, SizesTellShapesApart) {
  Time = [](Version V, const Call &C, int) {
    return V == (C.Width > 7    ? Original
                 : C.Rounds > 1 ? Narrow
                                : Grain)
               ? 10
               : 20;
  };
  Call Plain, Wide, Long, Shared;
  Wide.Width = 8;
  Long.Rounds = 2; // The plan does not read this one.
  Shared.SharedBytes = 1024;
  for (size_t I = 0; I < Enough; ++I)
    for (const Call &C : {Plain, Wide, Long, Shared})
      launch(C);
  EXPECT_EQ(launch(Plain), Grain);
  EXPECT_EQ(launch(Wide), Original);
  EXPECT_EQ(launch(Long), Narrow);
  EXPECT_TRUE(shows("shapes: 4; settled: 4; against the model: 2"));
}

TEST_P(Tuning, PointersAndFloatsDoNot) {
  setTimes(20, 10, 20);
  for (Call C; Ran.size() < Enough; C.Out += 4096, C.Factor *= -1.5F)
    launch(C);
  EXPECT_TRUE(shows("shapes: 1; settled: 1; against the model: 1"));
}

TEST_P(Tuning, AWinnerIsCheckedAtEveryLaunch) {
  // The model prefers "narrow" for any pointer, so these are one shape.
  install([](gpuidx::plan::Kernel &K) {
    K.Cost = {100, 8, 1, 16};
    K.Variants[Grain].Cost = {100000, 32, 1, 16};
    K.Variants[Narrow].Cost = {50, 8, 1, 16};
  });
  setTimes(10, 20, 30);
  Call Misaligned;
  Misaligned.Out += 4;
  EXPECT_EQ(launch({}, Enough), Grain);
  EXPECT_EQ(launch(Misaligned), Narrow);
  EXPECT_EQ(launch(), Grain);
  EXPECT_TRUE(shows("shapes: 1;"));
}

TEST_P(Tuning, CountersAreFoundOut) {
  setTimes(20, 10, 20);
  for (Call C; Ran.size() < Shapes::Capacity + Enough; ++C.Rounds, ++C.Width)
    launch(C);
  EXPECT_EQ(Ran.back(), Narrow);
  EXPECT_TRUE(shows("keeps changing: rounds"));
  EXPECT_TRUE(shows("keeps changing: width"));
}

TEST_P(Tuning, OldShapesMakeRoomAndStayInTheTotals) {
  setTimes(20, 10, 40);
  Call Old, Busy{8192};
  launch(Old, 100);
  for (uint32_t I = 0; I < 4 * Shapes::Capacity; ++I) {
    launch({16384 + 256 * I});
    launch(Busy);
  }
  EXPECT_TRUE(shows("2148 1124 "));
  EXPECT_TRUE(shows("shapes: 1026; settled: 2; against the model: 2"));
  EXPECT_FALSE(shows("keeps changing"));
  EXPECT_EQ(launch(Busy), Narrow);
  EXPECT_EQ(launch(Old), Grain);
}

// Events.

TEST_P(Tuning, TheHostNeverWaits) {
  setTimes(20, 10, 40);
  Test.Lag = 1000;
  EXPECT_EQ(launch({}, 100), Grain);
  EXPECT_EQ(count(Narrow), Trial::Samples);
  EXPECT_TRUE(shows("100 0 - - - "));
  GPU(DeviceSynchronize)();
  EXPECT_TRUE(shows("100 100 40.0 "));
  EXPECT_EQ(launch(), Narrow);
}

TEST_P(Tuning, ADeviceThatLagsIsCaughtUpWith) {
  setTimes(20, 10, 40);
  Test.Lag = 30;
  EXPECT_EQ(launch({}, 100), Narrow);
}

TEST_P(Tuning, EventsAreBounded) {
  setTimes(20, 10, 40);
  Test.Lag = 100000;
  for (uint32_t I = 0; I < 40; ++I)
    launch({4096 + 256 * I}, Enough);
  EXPECT_EQ(Test.EventsMade, 2 * Stopwatch::MaxPairs);
  EXPECT_TRUE(shows("(all events of the device were in use)"));
  Test.Lag = 0;
  EXPECT_EQ(launch({4096 + 256 * 39}, Enough), Narrow);
  EXPECT_EQ(Test.EventsMade, 2 * Stopwatch::MaxPairs);
}

TEST_P(Tuning, EventsThatFailLeaveTheModelsChoice) {
  setTimes(20, 10, 40);
  Call C;
  for (const char *Refused : {"create", "record", "elapsed"}) {
    Test.Refuses = Refused;
    C.Blocks += 256;
    launch(C, 2 * Enough);
    Ran.clear();
    launch(C, Enough);
    EXPECT_EQ(count(Grain), Enough) << Refused;
  }
  EXPECT_TRUE(shows("180 0 - - - "));
}

TEST_P(Tuning, EachDeviceHasItsOwnWinner) {
  Time = [](Version V, const Call &, int Device) {
    return V == (Device ? Original : Narrow) ? 10 : 20;
  };
  Test.Lag = 3;
  for (size_t I = 0; I < 4 * Enough; ++I) {
    GPU(SetDevice)(I % 2);
    launch();
  }
  EXPECT_EQ(launch(), Original);
  GPU(SetDevice)(0);
  EXPECT_EQ(launch(), Narrow);
}

TEST_P(Tuning, AStreamOfAnotherDevice) {
  Call Foreign;
  GPU(StreamCreate)(&Foreign.Stream);
  GPU(SetDevice)(1);
  for (size_t I = 0; I < Enough; ++I) {
    int Error = GetParam() ? 0 : 400;
    EXPECT_EQ(tryLaunch(Foreign), Error);
    EXPECT_EQ(GPU(GetLastError)(), Error);
  }
  EXPECT_EQ(Test.EventsRecorded, 0U);
}

TEST_P(Tuning, AResetTakesTheEventsAndNotTheTimes) {
  setTimes(20, 10, 40);
  Test.Lag = 1000;
  launch({}, Enough);
  GPU(DeviceSynchronize)();
  launch({8192}, 5);
  ROUTED(DeviceReset)();
  EXPECT_EQ(Test.EventsDestroyed, Test.EventsMade);
  EXPECT_EQ(launch(), Narrow);
  Test.Lag = 0;
  EXPECT_EQ(launch({8192}, Enough), Narrow);
}

TEST_P(Tuning, AResetThatIsNotSeen) {
  if (GetParam())
    GTEST_SKIP() << "HIP's events outlive a reset";
  setTimes(20, 10, 40);
  Test.Lag = 3;
  launch({}, 10);
  cudaDeviceReset();
  EXPECT_EQ(launch({}, 2 * Enough), Narrow);
}

// What the program must not notice.

TEST_P(Tuning, APendingErrorStaysPending) {
  Test.Lag = 2;
  launch({}, 5);
  EXPECT_EQ(tryLaunch({0}), 9);
  EXPECT_EQ(tryLaunch({}), 0);
  EXPECT_TRUE(shows("not tuned: 1 (an earlier error is pending)"));
  EXPECT_EQ(GPU(GetLastError)(), 9);
}

TEST_P(Tuning, ALaunchThatFailsKeepsItsErrorAndCostsNoVariant) {
  setTimes(-1, -1, -1);
  for (size_t I = 0; I < 6; ++I) {
    EXPECT_EQ(tryLaunch({}), 1);
    EXPECT_EQ(GPU(GetLastError)(), 1);
  }
  setTimes(20, 10, 40);
  EXPECT_EQ(launch({}, Enough), Narrow);
}

TEST_P(Tuning, ARefusedCandidateIsDroppedAlone) {
  unsigned Refusals = 0;
  Time = [&](Version V, const Call &, int) {
    Refusals += V == Narrow;
    return V == Narrow ? -1 : V == Grain ? 10 : 20;
  };
  EXPECT_EQ(launch({}, 100), Grain);
  EXPECT_EQ(Refusals, 1U);
  EXPECT_TRUE(shows("not tuned: 1 (the runtime refused the variant)"));
}

TEST_P(Tuning, ARefusedWinnerGivesWay) {
  setTimes(20, 10, 40);
  EXPECT_EQ(launch({}, Enough), Narrow);
  setTimes(20, -1, 40);
  EXPECT_EQ(launch(), Original);
  EXPECT_EQ(launch(), Grain);
}

TEST_P(Tuning, BesideACaptureAndInOne) {
  setTimes(20, 10, 40);
  Call Captured, Beside;
  GPU(StreamCreate)(&Captured.Stream);
  GPU(StreamCreate)(&Beside.Stream);
  Test.Lag = 4;
  launch(Captured, 5); // Its events are polled during the capture.
  GPU(StreamBeginCapture)(Captured.Stream);
  Version InGraphs = std::getenv("GPUIDX_GRAPHS") ? Grain : Original;
  for (size_t I = 0; I < 2 * Enough; ++I) {
    EXPECT_EQ(launch(Captured), InGraphs);
    launch(Beside);
  }
  EXPECT_EQ(Ran.back(), Narrow);
  // CUDA's count when their graph is instantiated.
  EXPECT_EQ(bool(shows("not tuned: 40 (its stream is being captured")),
            GetParam() || InGraphs == Grain);
  GPU(StreamEndCapture)(Captured.Stream, nullptr);
}

TEST_P(Tuning, NotACooperativeLaunch) {
  Call C;
  for (size_t I = 0; I < Enough; ++I)
    ROUTED(LaunchCooperativeKernel)(Handle, {256}, {256}, C.arguments().data(),
                                    0, 0);
  EXPECT_EQ(Test.EventsMade, 0U);
  EXPECT_TRUE(shows("not tuned: 20 (the launch is cooperative"));
}

TEST_P(Tuning, NotALaunchThatMayOverlap) {
  struct {
    int ProgrammaticStreamSerialization = 6;
    alignas(8) int Value[16] = {1};
  } Attribute;
  struct {
    Dim3 Grid, Block;
    size_t SharedBytes, Stream;
    const void *Attributes;
    unsigned Count;
  } Config{{4096}, {256}, 0, 0, &Attribute, 1};
  Call C;
  for (size_t I = 0; I < Enough; ++I)
    if (GetParam()) // By its flag, or by an event of the program's.
      gpuidx_hipExtLaunchKernel(Handle, {4096}, {256}, C.arguments().data(), 0,
                                0, nullptr, I % 2 ? &C : nullptr, I % 2 == 0);
    else
      gpuidx_cudaLaunchKernelExC(&Config, Handle, C.arguments().data());
  EXPECT_EQ(count(Grain), Enough);
  EXPECT_EQ(Test.EventsMade, 0U);
  EXPECT_TRUE(shows("(it may overlap the launch before it)"));
}

// The threads' launches come between each other's events.
TEST_P(Tuning, ManyThreadsLoseNoLaunch) {
  constexpr unsigned Threads = 8, Launches = 1500;
  setTimes(10, 20, 40);
  Test.Lag = 5;
  std::vector<std::thread> Running;
  Running.reserve(Threads);
  for (unsigned T = 0; T < Threads; ++T)
    Running.emplace_back([&, T] {
      GPU(SetDevice)(T % 2);
      for (uint32_t I = 0; I < Launches; ++I) {
        EXPECT_EQ(tryLaunch({I % 3 ? 4096 : 4096 + 256 * I}), 0);
        EXPECT_TRUE(I % 700 != 1 || shows("shapes"));
        EXPECT_EQ(GPU(GetLastError)(), 0);
      }
    });
  for (std::thread &T : Running)
    T.join();
  EXPECT_EQ(Ran.size(), Threads * Launches);
  EXPECT_EQ(std::stoul(section()), Threads * Launches);
}

INSTANTIATE_TEST_SUITE_P(, Tuning, testing::Bool(), runtimeName);

} // namespace
