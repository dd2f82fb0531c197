; What only gfx11 and gfx120x have: parameter loads, and ray tracing that mixes with samples and loads.

define amdgpu_ps void @interpolate(i32 inreg %m0, float %i, float %j) {
  %p0 = call float @llvm.amdgcn.lds.param.load(i32 0, i32 0, i32 %m0)
  %p1 = call float @llvm.amdgcn.lds.param.load(i32 1, i32 0, i32 %m0)
  %a = call float @llvm.amdgcn.interp.inreg.p10(float %p0, float %i, float %p0)
  %b = call float @llvm.amdgcn.interp.inreg.p2(float %p0, float %j, float %a)
  %c = call float @llvm.amdgcn.interp.inreg.p10(float %p1, float %i, float %p1)
  %d = call float @llvm.amdgcn.interp.inreg.p2(float %p1, float %j, float %c)
  %dark = fcmp olt float %b, %d
  br i1 %dark, label %more, label %done
more:
  %root = call float @llvm.amdgcn.rsq.f32(float %b)
  %p2 = call float @llvm.amdgcn.lds.param.load(i32 2, i32 1, i32 %m0)
  %e = call float @llvm.amdgcn.interp.inreg.p10(float %p2, float %root, float %p2)
  br label %done
done:
  %f = phi float [%d, %0], [%e, %more]
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %b, float %f, float %f, float %f, i1 1, i1 1)
  ret void
}

define amdgpu_ps <4 x float> @trace(<4 x i32> inreg %tree, <8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) %nodes, float %extent, <3 x float> %origin, <3 x float> %direction) {
  %node = load i32, ptr addrspace(1) %nodes
  %hit = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray.i32.v3f32(i32 %node, float %extent, <3 x float> %origin, <3 x float> %direction, <3 x float> %direction, <4 x i32> %tree)
  %sky = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f32(i32 15, float %extent, float %extent, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %child = extractelement <4 x i32> %hit, i32 0
  %second = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray.i32.v3f32(i32 %child, float %extent, <3 x float> %origin, <3 x float> %direction, <3 x float> %origin, <4 x i32> %tree)
  %distance = bitcast <4 x i32> %second to <4 x float>
  %colour = fmul <4 x float> %distance, %sky
  ret <4 x float> %colour
}
