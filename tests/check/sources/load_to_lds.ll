; An LDS read, then a load straight into other LDS, then a use of the read.

@first = addrspace(3) global [64 x i32] poison
@second = addrspace(3) global [64 x i32] poison

define amdgpu_cs void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %slot = getelementptr i32, ptr addrspace(3) @first, i32 %id
  %value = load i32, ptr addrspace(3) %slot
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @second, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  store i32 %value, ptr addrspace(1) %out
  ret void
}
