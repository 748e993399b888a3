#version 450
// Arithmetic whose cost is proportional to rounds.

layout(push_constant) uniform Work { uint rounds; uint bands; };
layout(location = 0) out vec4 colour;

void main()
{
    vec4 light = gl_FragCoord.xyxy * vec4(0.011, 0.013, 0.017, 0.019);
    for (uint i = 0; i < rounds; i++)
        light = sin(light.yzwx * 1.7 + light) * 0.9 + 0.1;
    colour = light;
}
