#version 450
// Loops for as long as a texel says.

layout(binding = 1) uniform sampler2D pattern;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main()
{
    colour = place.xyxy;
    for (float left = texture(pattern, place / 64.0).r * 100.0; left > 0.0; left--)
        colour = sin(colour.yzwx * 1.7 + colour);
}
