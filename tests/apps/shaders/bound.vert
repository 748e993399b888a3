#version 450
// A strip that covers the target. With bands above one, each instance covers a sliver of a corner.

layout(push_constant) uniform Work { uint rounds; uint bands; };
layout(location = 0) out vec2 place;

void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    place = corner;
    for (uint i = 0; bands > 1 && i < rounds; i++)
        place = sin(place.yx * 1.7 + place + float(gl_InstanceIndex));
    gl_Position = vec4(corner * 2.0 / float(bands) - 1.0, 0.5, 1.0);
}
