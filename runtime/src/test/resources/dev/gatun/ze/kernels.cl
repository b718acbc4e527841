// kernels.spv is this file after
//   clang -cl-std=CL2.0 --target=spir64 -O1 -emit-llvm -c kernels.cl && llvm-spirv --spirv-max-version=1.2 kernels.bc

kernel void saxpy(int n, float a, global const float *x, global float *y) {
    int i = get_global_id(0);
    if (i < n) y[i] += a * x[i];
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void reverse(global int *values, local int *tile) {
    tile[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[63 - get_local_id(0)];
}

typedef struct {
    char tag;
    long count;
    short small;
} Mixed;

kernel void unpack(Mixed mixed, float4 vector, global long *out) {
    out[0] = mixed.tag;
    out[1] = mixed.count;
    out[2] = mixed.small;
    out[3] = vector.x + 10 * vector.w;
}

kernel void halve(global double *x) {
    x[get_global_id(1) * get_global_size(0) + get_global_id(0)] /= 2;
}
