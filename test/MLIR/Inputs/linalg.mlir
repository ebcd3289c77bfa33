// Every extent is dynamic, and each operation has three parallel loops.
!array = memref<?x?x?xf32>
!view = memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
#all = affine_map<(i, j, k) -> (i, j, k)>
#middle = affine_map<(i, j, k) -> (j)>

func.func @permute(%in: !array, %out: !array) {
  linalg.transpose ins(%in : !array) outs(%out : !array) permutation = [2, 0, 1]
  return
}

// out = in * scale + out, which may be fused.
func.func @scale(%in: !view, %scale: memref<?xf32>, %out: !array) {
  linalg.generic {indexing_maps = [#all, #middle, #all],
                  iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%in, %scale : !view, memref<?xf32>) outs(%out : !array) {
  ^bb0(%x: f32, %s: f32, %old: f32):
    %product = arith.mulf %x, %s fastmath<contract> : f32
    %sum = arith.addf %product, %old fastmath<contract> : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @cube(%in: !array, %out: !array) {
  linalg.map ins(%in : !array) outs(%out : !array) (%x: f32, %old: f32) {
    %three = arith.constant 3.0 : f32
    %y = math.powf %x, %three : f32
    linalg.yield %y : f32
  }
  return
}

func.func @matmul(%a: !array, %b: !array, %out: !array) {
  linalg.batch_matmul ins(%a, %b : !array, !array) outs(%out : !array)
  return
}
