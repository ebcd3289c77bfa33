// PyTorch's own kernels, from its headers. fetch.sh gets those.
#include <ATen/native/cuda/im2col.cuh>
#include <ATen/native/cuda/vol2col.cuh>

// Taking a kernel's address instantiates it.
void *kernels[] = {
    reinterpret_cast<void *>(at::native::im2col_kernel<float>),
    reinterpret_cast<void *>(at::native::col2im_kernel<float, float>),
    reinterpret_cast<void *>(at::native::vol2col_kernel<float>),
    reinterpret_cast<void *>(at::native::vol2im_kernel<float, float>),
};
