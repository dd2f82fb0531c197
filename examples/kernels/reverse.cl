kernel void reverse(global int *data)
{
    local int tile[64];
    uint i = get_local_id(0);
    tile[i] = data[i];
    data[i] = tile[63 - i];
}
