; Pixel and vertex shaders with what compute kernels lack: images, samplers, interpolation and exports.

define amdgpu_ps void @blend(<8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 inreg %m0, float %u, float %v, i32 %x) {
  %a = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %b = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 15, i32 %x, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %c = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f32(i32 15, float %v, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %d = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32(i32 1, float %u, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %ab = fmul <4 x float> %a, %b
  %abc = fadd <4 x float> %ab, %c
  %r = extractelement <4 x float> %abc, i32 0
  %g = extractelement <4 x float> %abc, i32 1
  %bl = extractelement <4 x float> %abc, i32 2
  %al = extractelement <4 x float> %abc, i32 3
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %r, float %g, float %bl, float %al, i1 0, i1 0)
  %dependent = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %r, float %g, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %sum = fadd <4 x float> %dependent, %d
  %s0 = extractelement <4 x float> %sum, i32 0
  %s1 = extractelement <4 x float> %sum, i32 3
  %root = call float @llvm.amdgcn.sqrt.f32(float %s0)
  %scaled = fmul float %root, %s1
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %scaled, float %s1, float %s0, float %root, i1 1, i1 1)
  ret void
}

define amdgpu_ps void @filter(<8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 inreg %taps, float %u, float %v, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %join]
  %previous = phi <4 x float> [zeroinitializer, %entry], [%chosen, %join]
  %total = phi <4 x float> [zeroinitializer, %entry], [%added, %join]
  %step = uitofp i32 %i to float
  %at = fadd float %u, %step
  %far = icmp ugt i32 %i, %x
  br i1 %far, label %sample, label %load
sample:
  %sampled = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 15, float %at, float %v, float %step, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  br label %join
load:
  %loaded = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 15, i32 %i, i32 %x, <8 x i32> %image, i32 0, i32 0)
  br label %join
join:
  %chosen = phi <4 x float> [%sampled, %sample], [%loaded, %load]
  %added = fadd <4 x float> %total, %previous
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %taps
  br i1 %more, label %loop, label %done
done:
  %old = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %checked = call {<4 x float>, i32} @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32 15, i32 %old, <8 x i32> %image, i32 1, i32 0)
  %texel = extractvalue {<4 x float>, i32} %checked, 0
  %fault = extractvalue {<4 x float>, i32} %checked, 1
  %result = fadd <4 x float> %added, %texel
  call void @llvm.amdgcn.image.store.2d.v4f32.i32(<4 x float> %result, i32 15, i32 %fault, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define amdgpu_vs void @transform(<4 x i32> inreg %vertices, i32 %index) {
  %p = call <4 x float> @llvm.amdgcn.struct.buffer.load.format.v4f32(<4 x i32> %vertices, i32 %index, i32 0, i32 0, i32 0)
  %scale = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %vertices, i32 16, i32 0)
  %x = extractelement <4 x float> %p, i32 0
  %y = extractelement <4 x float> %p, i32 1
  %sx = fmul float %x, %scale
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %sx, float %y, float %x, float %scale, i1 0, i1 0)
  %hidden = fcmp olt float %y, %sx
  br i1 %hidden, label %again, label %done
again:
  %q = call <4 x float> @llvm.amdgcn.struct.buffer.load.format.v4f32(<4 x i32> %vertices, i32 %index, i32 16, i32 0, i32 0)
  %z = extractelement <4 x float> %q, i32 2
  br label %done
done:
  %w = phi float [%y, %0], [%z, %again]
  %ww = fmul float %w, %w
  call void @llvm.amdgcn.exp.f32(i32 13, i32 15, float %ww, float %w, float %ww, float %w, i1 1, i1 0)
  ret void
}
