#version 450
#extension GL_EXT_buffer_reference : require
// Writes a float to an address that it reads from another address.

layout(buffer_reference) buffer Target { float first; };
layout(buffer_reference) buffer Table { Target target; };
layout(push_constant) uniform Push { float value; Table table; };

void main()
{
    table.target.first = value;
}
