#version 450
// Counts its fragments in a buffer.

layout(binding = 1) buffer Count { uint count; };
layout(location = 0) out vec4 colour;

void main()
{
    atomicAdd(count, 1);
    colour = vec4(1);
}
