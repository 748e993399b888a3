#version 450
// Arithmetic whose cost is proportional to rounds, and a count of the groups that ran.

layout(local_size_x = 64) in;
layout(push_constant) uniform Work { uint rounds; uint bands; };
layout(binding = 0) buffer Tally { uint groups; float sink; };

void main()
{
    float value = float(gl_GlobalInvocationID.x);
    for (uint i = 0; i < rounds; i++)
        value = sin(value * 1.7 + 0.1);
    if (value == -2.0 - float(bands))
        sink = value;
    if (gl_LocalInvocationIndex == 0)
        atomicAdd(groups, 1);
}
