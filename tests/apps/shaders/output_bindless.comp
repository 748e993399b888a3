#version 450
// Writes a float into one of many buffers.

layout(push_constant) uniform Push { float value; };
layout(binding = 0) buffer Target { float first; } targets[20];

void main()
{
    targets[19].first = value;
}
