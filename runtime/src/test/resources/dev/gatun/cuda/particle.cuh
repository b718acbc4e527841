struct Particle {
    char charge;
    double mass;
    float4 speed;
    short kind;
    float2 cell;
    float* trail;
};
