//===- Report.h - What ran, and why not a variant ---------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_LAYER_REPORT_H
#define GPUIDX_LIB_RUNTIME_LAYER_REPORT_H

#include "Bindings.h"

namespace gpuidx::layer {

/// Says is a parcel's Report, or the like: a line on the whole image, and
/// perhaps the compiler's report. It is empty for an image that is unloaded.
void noteImage(Owner Image, std::string Says);
/// The program has asked an image for a kernel, which has no variants.
void noteUnplanned(Owner Image, const char *Kernel);

std::string report();

} // namespace gpuidx::layer

#endif
