// A small path tracer with two mistakes that a profile makes plain: it seeds a new random
// generator for every pixel, and builds a string stream for every number that it writes.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <sstream>
#include <thread>
#include <vector>

struct Vec {
    double x, y, z;
    Vec operator+(Vec b) const
    {
        return {x + b.x, y + b.y, z + b.z};
    }
    Vec operator-(Vec b) const
    {
        return {x - b.x, y - b.y, z - b.z};
    }
    Vec operator*(double k) const
    {
        return {x * k, y * k, z * k};
    }
    double dot(Vec b) const
    {
        return x * b.x + y * b.y + z * b.z;
    }
    Vec unit() const
    {
        return *this * (1 / std::sqrt(dot(*this)));
    }
};

struct Sphere {
    Vec center;
    double radius;
};

struct Hit {
    const Sphere *sphere;
    double distance;
};

class Random
{
    std::mt19937 engine;

  public:
    [[gnu::noinline, gnu::flatten]] explicit Random(int seed) : engine(seed)
    {
        engine.discard(1);
    }
    [[gnu::noinline, gnu::flatten]] double uniform()
    {
        return engine() / 4294967296.0;
    }
};

using Scene = std::vector<Sphere>;
constexpr int SIZE = 640, RAYS = 8, BOUNCES = 5;

Hit nearest_hit(const Scene &scene, Vec origin, Vec direction)
{
    Hit nearest{nullptr, INFINITY};
    for (const Sphere &sphere : scene) {
        Vec to_center = sphere.center - origin;
        double along = to_center.dot(direction);
        double gap = along * along - to_center.dot(to_center) + sphere.radius * sphere.radius;
        if (gap < 0)
            continue;
        double distance = along - std::sqrt(gap);
        if (distance > 1e-6 && distance < nearest.distance)
            nearest = {&sphere, distance};
    }
    return nearest;
}

Vec scatter(Vec normal, Random &random)
{
    double z = 2 * random.uniform() - 1, angle = 2 * M_PI * random.uniform();
    double radius = std::sqrt(1 - z * z);
    return (normal + Vec{radius * std::cos(angle), radius * std::sin(angle), z}).unit();
}

double trace(const Scene &scene, Vec origin, Vec direction, int bounces, Random &random)
{
    Hit hit = nearest_hit(scene, origin, direction);
    if (!hit.sphere)
        return 0.6 + 0.4 * direction.y;
    if (bounces == 0)
        return 0;
    Vec point = origin + direction * hit.distance;
    Vec normal = (point - hit.sphere->center).unit();
    return 0.7 * trace(scene, point, scatter(normal, random), bounces - 1, random);
}

double shade_pixel(const Scene &scene, int x, int y)
{
    Random random(y * SIZE + x);
    double light = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        Vec direction{(x + random.uniform()) / SIZE - 0.5, 0.4 - (y + random.uniform()) / SIZE, 1};
        light += trace(scene, {0, 1.5, -3}, direction.unit(), BOUNCES, random);
    }
    return light / RAYS;
}

void render_rows(const Scene &scene, std::vector<double> &image, int first, int step)
{
    for (int y = first; y < SIZE; y += step)
        for (int x = 0; x < SIZE; x++)
            image[y * SIZE + x] = shade_pixel(scene, x, y);
}

std::string format_pixel(double light)
{
    std::ostringstream text;
    text << std::lround(255 * std::pow(std::min(light, 1.0), 1 / 2.2)) << '\n';
    return text.str();
}

void write_image(const std::vector<double> &image)
{
    std::cout << "P3 " << SIZE << ' ' << SIZE << " 255\n";
    for (double light : image)
        std::cout << format_pixel(light * 0.8) << format_pixel(light * 0.9) << format_pixel(light);
}

int main()
{
    Scene scene{{{0, -1000, 0}, 1000}};
    for (int i = 0; i < 48; i++)
        scene.push_back({{i % 8 - 3.5, 0.4, i / 8 * 1.2 + 1}, 0.4});
    std::vector<double> image(SIZE * SIZE);
    std::thread odd_rows([&] { render_rows(scene, image, 1, 2); });
    render_rows(scene, image, 0, 2);
    odd_rows.join();
    write_image(image);
}
