# Ordinary uses of GPU arrays. Each entry launches its kernel first, given `array(T, sizes...)`.

using KernelAbstractions: @Const, @index, @kernel, get_backend

@kernel function stencil!(out, @Const(a))
    i, j, k = @index(Global, NTuple)
    i, j, k = i + 1, j + 1, k + 1
    @inbounds out[i, j, k] = a[i-1, j, k] + a[i+1, j, k] + a[i, j-1, k] + a[i, j+1, k] +
                             a[i, j, k-1] + a[i, j, k+1] - 6.0f0 * a[i, j, k]
end

@kernel function checked!(out, a)
    i, j = @index(Global, NTuple)
    out[i, j] = 2.0f0 * a[i, j]
end

function operations(array)
    f32(sizes...) = array(Float32, sizes...)
    vector() = f32(32_000_000)
    matrix() = f32(4000, 8000)
    cube(side=320) = f32(side, side, side)
    images() = f32(56, 56, 64, 128)
    backend = get_backend(f32(1))
    stencil(workgroup...) = stencil!(backend, workgroup...)(cube(322), cube(322); ndrange=(320, 320, 320))
    [
        "b1" => () -> vector() .= vector() .+ vector(),
        "b2" => () -> matrix() .= matrix() .+ f32(1, 8000),
        "b3" => () -> cube() .= cube() .* f32(320, 1, 320),
        "b4" => () -> images() .= images() .+ f32(1, 1, 64, 1),
        "b2_dense" => () -> matrix() .= matrix() .+ matrix(),
        "b2_column" => () -> matrix() .= matrix() .- f32(4000),
        "b2_f64" => () -> array(Float64, 4000, 8000) .= array(Float64, 4000, 8000) .+ array(Float64, 1, 8000),
        "view" => () -> view(cube(322), 2:321, 2:321, 2:321) .= view(f32(640, 320, 320), 1:2:640, :, :),
        "perm" => () -> permutedims!(f32(256, 320, 400), f32(320, 400, 256), (3, 1, 2)),
        "sdyn" => () -> stencil(),
        "sstat" => () -> stencil((32, 4, 2)),
        "sum" => () -> sum(matrix(); dims=(1, 2)),
        "sum1" => () -> sum(matrix(); dims=1),
        "sum2" => () -> sum(matrix(); dims=2),
        "max1" => () -> maximum(matrix(); dims=1),
        "triadb" => () -> matrix() .= matrix() .+ 2.0f0 .* matrix() .^ 3.5f0,
        "fill" => () -> fill!(view(matrix(), 2:3999, :), 1.0f0),
        "transpose" => () -> f32(8000, 4000) .= transpose(matrix()),
        "getindex" => () -> matrix()[2:3999, 1:2:8000],
        "setindex" => () -> matrix()[2:3999, 2:7999] = f32(3998, 7998),
        "map" => () -> map(abs2, matrix()),
        "repeat" => () -> repeat(f32(2000, 4000), 2, 2),
        "reverse" => () -> reverse(matrix(); dims=2),
        "checked" => () -> checked!(backend)(matrix(), matrix(); ndrange=(4000, 8000)),
    ]
end
