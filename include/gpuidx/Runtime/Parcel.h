//===- Parcel.h - The code that may stand in for an image -------*- C++ -*-===//
//
// What gpuidx-exec makes of one cubin or PTX module. The same bytes are its
// compiler's answer, an entry of its cache, and what follows the last byte of a
// cubin that NVRTC hands out, or that the Python package has had made. Front
// ends store such cubins, so a new layout needs a new magic number.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_RUNTIME_PARCEL_H
#define GPUIDX_RUNTIME_PARCEL_H

#include "gpuidx/Plan/Format.h"
#include <cstring>

namespace gpuidx::layer {

struct Parcel {
  /// The image with its variants, and their plan. Both are empty if it has
  /// none, and Code alone if the original has them itself.
  std::string Code, Plan;
  /// A line that says why it has no variants, and then the compiler's report.
  std::string Report;

  struct Header {
    char Magic[8] = {'g', 'p', 'u', 'i', 'd', 'x', 'P', '1'};
    /// Of the image that this stands in for, and of the three parts.
    uint32_t OriginalSum = 0, Sum = 0;
    uint32_t CodeSize = 0, PlanSize = 0, ReportSize = 0;

    /// None unless Bytes start with one.
    static std::optional<Header> read(std::string_view Bytes) {
      Header H;
      if (Bytes.size() < sizeof(H) ||
          std::memcmp(Bytes.data(), H.Magic, sizeof(H.Magic)) != 0)
        return std::nullopt;
      std::memcpy(&H, Bytes.data(), sizeof(H));
      return H;
    }
    size_t parcelSize() const {
      return sizeof(Header) + CodeSize + PlanSize + ReportSize;
    }
  };

  /// It ends in a zero that is not needed, since some front ends drop a cubin's
  /// last byte.
  std::string encode(std::string_view Original) const {
    const std::string Parts = Code + Plan + Report;
    Header H;
    H.OriginalSum = plan::checksum(Original);
    H.Sum = plan::checksum(Parts);
    H.CodeSize = Code.size();
    H.PlanSize = Plan.size();
    H.ReportSize = Report.size();
    return std::string(reinterpret_cast<const char *>(&H), sizeof(H)) + Parts +
           '\0';
  }

  /// None if Bytes are damaged, or were made for another image.
  static std::optional<Parcel> decode(std::string_view Bytes,
                                      std::string_view Original) {
    const std::optional<Header> H = Header::read(Bytes);
    if (!H || Bytes.size() < H->parcelSize())
      return std::nullopt;
    Bytes = Bytes.substr(0, H->parcelSize()).substr(sizeof(Header));
    if (H->Sum != plan::checksum(Bytes) ||
        H->OriginalSum != plan::checksum(Original))
      return std::nullopt;
    return Parcel{std::string(Bytes.substr(0, H->CodeSize)),
                  std::string(Bytes.substr(H->CodeSize, H->PlanSize)),
                  std::string(Bytes.substr(Bytes.size() - H->ReportSize))};
  }
};

} // namespace gpuidx::layer

#endif
