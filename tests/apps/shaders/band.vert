#version 450
// A strip of four vertices that covers one horizontal band of the target. The instance picks it.

layout(push_constant) uniform Work { uint rounds; uint bands; };

void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    corner.y = (corner.y + float(gl_InstanceIndex)) / float(bands);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.5, 1.0);
}
