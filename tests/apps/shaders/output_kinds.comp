#version 450
// Writes a buffer of mixed structs, an image and a texel buffer.

struct Particle { vec3 place; uint id; };

layout(push_constant) uniform Push { float value; };
layout(binding = 1) buffer Particles { uint count; Particle particles[]; };
layout(binding = 2, rgba8) uniform writeonly image2D picture;
layout(binding = 3, r32f) uniform writeonly imageBuffer texels;

void main()
{
    particles[atomicAdd(count, 1) & 0] = Particle(vec3(value), 7);
    imageStore(picture, ivec2(0), vec4(value, 0, 1, 1));
    imageStore(texels, 1, vec4(value));
}
