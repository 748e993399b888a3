#version 450
// Reads that leap through a large texture, each of which waits for the one before it.

layout(push_constant) uniform Work { uint rounds; uint bands; };
layout(binding = 1) uniform sampler2D pattern;
layout(location = 0) out vec4 colour;

void main()
{
    uint state = uint(gl_FragCoord.x) * 7919u + uint(gl_FragCoord.y) * 2654435761u;
    for (uint i = 0; i < rounds; i++) {
        state = state * 1664525u + 1013904223u;
        state += floatBitsToUint(texelFetch(pattern, ivec2(state >> 8, state >> 20) & 4095, 0).r);
    }
    colour = vec4(float(state & 255u) / 255.0);
}
