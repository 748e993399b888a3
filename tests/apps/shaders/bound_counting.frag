#version 450
// Counts its fragments in a buffer.

layout(binding = 0) buffer Tally { uint fragments; };
layout(location = 0) out vec4 colour;

void main()
{
    atomicAdd(fragments, 1u);
    colour = vec4(1.0);
}
