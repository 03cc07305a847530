// OpenSubdiv refines the topology and picks the patches. This file restates them in Bezier form.
#include "geometry/limit.h"

#include <opensubdiv/far/patchTableFactory.h>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <array>
#include <memory>
#include <utility>
#include <vector>

namespace
{

namespace Far = OpenSubdiv::Far;
namespace Sdc = OpenSubdiv::Sdc;

// Levels of refinement before a Gregory patch takes over: at smooth vertices, and at creases and corners.
// Each level doubles the patches along a crease. These are the defaults of OpenSubdiv's own surface evaluator.
constexpr int smooth_depth = 2, sharp_depth = 6;

// A refined point, as the weights of the neighbourhood's vertices. The method names are OpenSubdiv's.
struct Blend {
    std::vector<double> weights;

    void Clear()
    {
        std::fill(weights.begin(), weights.end(), 0);
    }

    void AddWithWeight(const Blend &other, double weight)
    {
        for (size_t i = 0; weight != 0 && i < weights.size(); i++)
            weights[i] += weight * other.weights[i];
    }
};

struct OwnedSurface : LimitSurface {
    std::vector<LimitNode> node_store;
    std::vector<LimitPatch> patch_store;
    std::vector<std::vector<float>> weight_store;
};

std::unique_ptr<Far::TopologyRefiner> make_refiner(const Neighbourhood &around)
{
    Far::TopologyDescriptor mesh;
    mesh.numVertices = around.vertex_count;
    mesh.numFaces = around.face_count;
    mesh.numVertsPerFace = around.sizes;
    mesh.vertIndicesPerFace = around.indices;
    mesh.numCreases = around.crease_count;
    mesh.creaseVertexIndexPairs = around.crease_ends;
    mesh.creaseWeights = around.crease_sharpness;
    mesh.numCorners = around.corner_count;
    mesh.cornerVertexIndices = around.corners;
    mesh.cornerWeights = around.corner_sharpness;

    Sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(around.sharp_corners ? Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER
                                                           : Sdc::Options::VTX_BOUNDARY_EDGE_ONLY);
    using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
    return std::unique_ptr<Far::TopologyRefiner>(
        Factory::Create(mesh, Factory::Options(around.loop ? Sdc::SCHEME_LOOP : Sdc::SCHEME_CATMARK, rules)));
}

std::unique_ptr<Far::PatchTable> refine_first_face(Far::TopologyRefiner &refiner)
{
    Far::PatchTableFactory::Options options(sharp_depth);
    options.SetPatchPrecision<double>();
    options.useInfSharpPatch = true;
    options.generateVaryingTables = false;
    options.generateLegacySharpCornerPatches = false;
    Far::TopologyRefiner::AdaptiveOptions refinement = options.GetRefineAdaptiveOptions();
    refinement.SetSecondaryLevel(smooth_depth);

    const Far::Index first_face = 0;
    Far::ConstIndexArray selection(&first_face, 1);
    refiner.RefineAdaptive(refinement, selection);
    return std::unique_ptr<Far::PatchTable>(Far::PatchTableFactory::Create(refiner, options, selection));
}

// The points of all levels, and then those that Gregory patches add.
std::vector<Blend> blend_points(const Far::TopologyRefiner &refiner, const Far::PatchTable &table, int vertex_count)
{
    int refined_count = refiner.GetNumVerticesTotal();
    std::vector<Blend> points(refined_count + table.GetNumLocalPoints(), Blend{std::vector<double>(vertex_count)});
    for (int i = 0; i < vertex_count; i++)
        points[i].weights[i] = 1;

    Far::PrimvarRefinerReal<double> interpolator(refiner);
    Blend *parents = points.data();
    for (int level = 1; level < refiner.GetNumLevels(); level++) {
        Blend *children = parents + refiner.GetLevel(level - 1).GetNumVertices();
        interpolator.Interpolate(level, parents, children);
        parents = children;
    }
    if (table.GetNumLocalPoints() > 0)
        table.GetLocalPointStencilTable<double>()->UpdateValues(points.data(), points.data() + refined_count);
    return points;
}

// The weight of a polynomial's value at `sample` / (order - 1) in its Bezier point number `point`.
double fitting_weight(int order, int point, int sample)
{
    static const double cubic[4][4] = {{6, 0, 0, 0}, {-5, 18, -9, 2}, {2, -9, 18, -5}, {0, 0, 0, 6}};
    static const double quartic[5][5] = {{36, 0, 0, 0, 0},
                                         {-39, 144, -108, 48, -9},
                                         {26, -128, 240, -128, 26},
                                         {-9, 48, -108, 144, -39},
                                         {0, 0, 0, 0, 36}};
    return order == 4 ? cubic[point][sample] / 6 : quartic[point][sample] / 36;
}

// The weights of a patch's own control points, of which there are at most 20.
using Mix = std::array<double, 20>;

// Among the five points that a Gregory patch has for each corner, the two choices for the inner one.
int leaving_choice(int corner)
{
    return 5 * corner + 3;
}

int arriving_choice(int corner)
{
    return 5 * corner + 4;
}

// Fitting the net to samples of OpenSubdiv's basis serves every kind of patch, with any boundaries.
std::vector<Mix> fit_net(const Far::PatchTable &table, Far::PatchTable::PatchHandle handle, bool loop, bool gregory)
{
    const int order = loop ? 5 : 4, corners = !gregory ? 0 : loop ? 3 : 4;
    std::vector<Mix> net(loop ? TRIANGLE_NET_SIZE : QUAD_NET_SIZE, Mix{});
    Far::PatchParam place = table.GetPatchParam(handle);
    for (int sample = 0; sample < order * order; sample++) {
        int column = sample % order, row = sample / order;
        double u = column / (order - 1.0), v = row / (order - 1.0);
        loop ? place.UnnormalizeTriangle(u, v) : place.Unnormalize(u, v);
        Mix basis{};
        table.EvaluateBasis(handle, u, v, basis.data());
        for (int corner = 0; corner < corners; corner++)
            basis[leaving_choice(corner)] += std::exchange(basis[arriving_choice(corner)], 0);
        for (int point = 0; point < order * order; point++) {
            double weight = fitting_weight(order, point % order, column) * fitting_weight(order, point / order, row);
            for (size_t i = 0; i < basis.size(); i++)
                net[point][i] += weight * basis[i];
        }
    }
    for (int corner = 0; corner < corners; corner++) {
        net[order * order + corner][arriving_choice(corner)] = 1;
        net[order * order + corner][leaving_choice(corner)] = -1;
    }
    return net;
}

std::vector<float> weigh_vertices(const std::vector<Mix> &net, Far::ConstIndexArray controls,
                                  const std::vector<Blend> &points)
{
    Blend sum = points[0];
    std::vector<float> weights(sum.weights.size() * net.size() + WEIGHT_PADDING);
    for (size_t point = 0; point < net.size(); point++) {
        sum.Clear();
        for (int i = 0; i < controls.size(); i++)
            sum.AddWithWeight(points[controls[i]], net[point][i]);
        for (size_t vertex = 0; vertex < sum.weights.size(); vertex++)
            weights[vertex * net.size() + point] = static_cast<float>(sum.weights[vertex]);
    }
    return weights;
}

void add_patch(OwnedSurface &surface, Far::PatchParam place, bool loop, bool gregory, std::vector<float> weights)
{
    int depth = place.GetDepth() - place.NonQuadRoot(), cells = 1 << depth;
    bool turned = loop && place.IsTriangleRotated();
    int column = turned ? cells - 1 - place.GetU() : place.GetU();
    int row = turned ? cells - 1 - place.GetV() : place.GetV();

    std::vector<LimitNode> &nodes = surface.node_store;
    int node = 0;
    for (int bit = depth - 1; bit >= 0; bit--) {
        int half = (column >> bit & 1) + 2 * (row >> bit & 1);
        if (nodes[node].children[half] < 0) {
            nodes[node].children[half] = static_cast<int>(nodes.size());
            nodes.push_back({{-1, -1, -1, -1}, {-1, -1}});
        }
        node = nodes[node].children[half];
    }
    nodes[node].patches[turned] = static_cast<int>(surface.patch_store.size());
    surface.weight_store.push_back(std::move(weights));
    surface.patch_store.push_back({static_cast<float>(cells), static_cast<float>(column), static_cast<float>(row),
                                   turned, gregory, surface.weight_store.back().data()});
}

} // namespace

LimitSurface *limit_surface_new(const Neighbourhood *neighbourhood)
{
    auto refiner = make_refiner(*neighbourhood);
    auto table = refine_first_face(*refiner);
    std::vector<Blend> points = blend_points(*refiner, *table, neighbourhood->vertex_count);

    auto *surface = new OwnedSurface{};
    surface->node_store.push_back({{-1, -1, -1, -1}, {-1, -1}});
    for (int array = 0, patch_index = 0; array < table->GetNumPatchArrays(); array++) {
        Far::PatchDescriptor kind = table->GetPatchArrayDescriptor(array);
        bool gregory = kind.GetNumControlVertices() > 16, loop = neighbourhood->loop;
        for (int i = 0; i < table->GetNumPatches(array); i++) {
            Far::PatchTable::PatchHandle handle{array, patch_index++, i * kind.GetNumControlVertices()};
            if (table->GetPatchParam(handle).GetFaceId() == 0)
                add_patch(
                    *surface, table->GetPatchParam(handle), loop, gregory,
                    weigh_vertices(fit_net(*table, handle, loop, gregory), table->GetPatchVertices(handle), points));
        }
    }
    surface->nodes = surface->node_store.data();
    surface->patches = surface->patch_store.data();
    surface->vertex_count = neighbourhood->vertex_count;
    return surface;
}

void limit_surface_free(LimitSurface *surface)
{
    delete static_cast<OwnedSurface *>(surface);
}
