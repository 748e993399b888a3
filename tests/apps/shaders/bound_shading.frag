#version 450
// Arithmetic on one texel. REPEATS multiplies its cost, and changes nothing that is drawn.

layout(push_constant) uniform Work { uint rounds; uint bands; };
layout(constant_id = 3) const uint REPEATS = 1;
layout(constant_id = 4) const float BLUE = 0.0;
layout(binding = 1) uniform sampler2D pattern;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main()
{
    vec4 light = texture(pattern, place / 64.0) + place.xyxy;
    for (uint i = 0; i < rounds * REPEATS; i++)
        light = sin(light.yzwx * 1.7 + light);
    colour = vec4(place, BLUE, 1.0) + light * 1e-20;
}
