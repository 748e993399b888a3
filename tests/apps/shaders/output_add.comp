#version 450
// Adds a number to each float of one buffer, into another. No buffer says whether it is written.

layout(local_size_x = 4) in;
layout(push_constant) uniform Push { float added; };
layout(binding = 0) buffer Source { float source[]; };
layout(binding = 1) buffer Target { float target[]; };
layout(binding = 7) buffer Unused { float unused[]; };

void main()
{
    target[gl_LocalInvocationIndex] = source[gl_LocalInvocationIndex] + added;
}
