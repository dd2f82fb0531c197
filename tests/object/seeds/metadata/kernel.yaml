---
amdhsa.kernels:
  - .name: other
    .symbol: other.kd
  - .name: scale
    .symbol: "k.kd"
    .kernarg_segment_size: 0x10
    .reqd_workgroup_size: [64, 2, 1]
    .args:
      - {.name: data, .offset: 0, .size: 8, .value_kind: global_buffer}
      - .offset: 8
        .size: 4
        .pointee_align: 16
        .value_kind: dynamic_shared_pointer
...
