import Geometry

/// The one shader, in GLSL ES 1.00. The macros of `Features` pick its parts.
///
/// Some GPUs compute fragments in half precision whatever a shader declares, and Mesa defines
/// `GL_FRAGMENT_PRECISION_HIGH` for them too. The arithmetic therefore always suits half precision: it measures from
/// the nearest edge, where numbers are small, and squares no length above 255.
enum Shaders {
  static let varyings: String = """
    varying vec4 vColor;
    #if defined(TEXTURE) || defined(RAMP)
    varying vec2 vPlace;
    #endif
    #ifdef DITHER
    varying vec2 vGrain;
    #endif
    #ifdef CHROMA
    varying vec2 vChroma;
    #endif
    #if defined(SHAPE) || defined(TINT) || defined(CLIP)
    varying vec3 vExtra;  // corner radius, share of the texture's colours, weight of the clip's coordinates
    #endif
    #ifdef SHAPE
    varying vec4 vShape;  // the distances inward from the left, top, right and bottom edges
    #endif
    #ifdef OUTLINE
    varying vec4 vOutline;  // border, exponent, stretch
    #endif
    #ifdef CLIP
    varying vec4 vClip;  // the same for the clip, times its weight
    varying vec4 vClipRadii;
    #endif
    #if defined(CLIP) && !defined(CUT)
    varying vec3 vClipStyle;  // exponent, stretch
    #endif
    #ifdef CUT
    varying vec4 vCut;
    #endif
    #ifdef BLUR
    varying vec2 vTap1, vTap2, vTap3, vTap4, vTap5, vTap6;
    #endif

    """

  static let vertex: String = """
    uniform vec4 view;
    #if defined(BLUR) || defined(CHROMA)
    uniform vec4 offsets[3];
    #endif
    attribute vec4 position, color, coordinates, shape, outline, clip, clipStyle, cut;

    void main() {
      gl_Position = vec4(position.xy * view.xy + position.z * view.zw, 0.0, position.z);
      vColor = color;
    #if defined(TEXTURE) || defined(RAMP)
      vPlace = coordinates.xy;
    #endif
    #ifdef DITHER
      vGrain = position.xy / position.z * 0.25 - 256.0;
    #endif
    #ifdef CHROMA
      vChroma = coordinates.xy * offsets[0].xy;
    #endif
    #if defined(TINT) || defined(CLIP)
      vExtra = vec3(position.w, coordinates.zw);
    #elif defined(SHAPE)
      vExtra = position.www;
    #endif
    #ifdef SHAPE
      vShape = shape;
    #endif
    #ifdef OUTLINE
      vOutline = outline;
    #endif
    #ifdef CLIP
      float corners = floor(clipStyle.y / 8.0);
      vClip = clip;
      vClipRadii = clipStyle.x * mod(floor(corners / vec4(1.0, 2.0, 4.0, 8.0)), 2.0);
    #ifndef CUT
      vClipStyle = vec3(clipStyle.y - 8.0 * corners, clipStyle.zw);
    #endif
    #endif
    #ifdef CUT
      vCut = cut;
    #endif
    #ifdef BLUR
      vTap1 = vPlace + offsets[0].xy;
      vTap2 = vPlace - offsets[0].xy;
      vTap3 = vPlace + offsets[1].xy;
      vTap4 = vPlace - offsets[1].xy;
      vTap5 = vPlace + offsets[2].xy;
      vTap6 = vPlace - offsets[2].xy;
    #endif
    }
    """

  /// A sampler is low precision unless told otherwise, and the conversions keep llvmpipe off its fast path.
  static let precision: String = """
    #ifdef GL_FRAGMENT_PRECISION_HIGH
    precision highp float;
    precision highp sampler2D;
    #else
    precision mediump float;
    #endif

    """

  static let fragment: String = """
    #ifdef TEXTURE
    uniform sampler2D image;
    #endif
    #ifdef CHROMA
    uniform sampler2D chroma;
    #endif
    #ifdef PLANAR
    uniform sampler2D cr;
    #endif
    #if defined(RAMP) || defined(BLUR) || defined(CONVERT)
    uniform vec4 table[13];
    #endif
    #if defined(CHAIN)
    uniform vec4 filterRows[\(3 * FilterFunction.longestList)];
    uniform int matrixCount;
    #elif defined(MATRIX) || defined(OPACITY)
    uniform vec4 filterRows[3];
    #endif
    #ifdef MATRIX
    // The colour is premultiplied, so its alpha scales the offsets and is the upper limit.
    vec3 filtered(vec4 color, vec4 red, vec4 green, vec4 blue) {
      return clamp(vec3(dot(color, red), dot(color, green), dot(color, blue)), 0.0, color.a);
    }
    #endif
    #if defined(CLIP) && defined(CUT)
    // There is no ninth varying, so a clip on a plane that is cut is taken as round and unstretched.
    const vec3 vClipStyle = vec3(2.0, 1.0, 1.0);
    #endif

    #if defined(OUTLINE) || defined(CLIP)
    // The distance to the edge, and the pixels per unit of it. `inside` counts from the nearest two sides.
    vec2 edge(vec2 inside, float radius, vec3 style) {
      vec2 past = radius - inside;
      float depth = min(inside.x, inside.y);
      float reach = max(past.x, past.y);
      vec2 ray = reach > 0.01 ? max(past, 0.0) / reach : vec2(step(past.y, past.x), 1.0 - step(past.y, past.x));
    #ifdef CONTINUOUS
      vec2 slope = pow(ray + 0.0001, vec2(style.x - 1.0));
      float sum = dot(slope, ray);
      float norm = pow(sum, 1.0 / style.x);
      float distance = (reach * (norm - 1.0) - depth) * sum / (norm * length(slope));
    #else
      vec2 slope = ray;
      // This is length(past) - radius, rearranged so as not to subtract two large numbers.
      float slant = min(ray.x, ray.y);
      float distance = reach * slant * slant / (1.0 + length(ray)) - depth;
    #endif
      return vec2(distance, length(slope) / length(slope * style.yz));
    }
    #endif

    #ifdef RAMP
    // Eight stops: the first colour and seven steps, their starts, their steepness, then the span of this pass.
    vec4 ramp() {
      // Beyond any stop, and yet finite in half precision.
      const float FAR = 30000.0;
    #if defined(RADIAL)
      vec2 place = clamp(vPlace, -FAR, FAR);
      float unit = max(max(abs(place.x), abs(place.y)), 1.0);
      float t = min(unit * length(place / unit) - table[12].w * place.x, FAR);
    #elif defined(CONIC)
      // A pixel on the seam mixes the last colour with the first.
      float seam = vPlace.x > 0.0 && abs(vPlace.y) < 0.5 ? table[12].z * (vPlace.y + 0.5) : 0.0;
      float t = seam > 0.0 ? 1.0 : fract(atan(vPlace.y, vPlace.x) * 0.15915494);
    #else
      float t = clamp(vPlace.x, -FAR, FAR);
    #endif
      vec4 a = clamp((t - table[8]) * table[10], 0.0, 1.0);
      vec4 b = clamp((t - table[9]) * table[11], 0.0, 1.0);
      vec4 color = table[0] + table[1] * a.x + table[2] * a.y + table[3] * a.z + table[4] * a.w
        + table[5] * b.x + table[6] * b.y + table[7] * b.z;
    #ifdef CONIC
      color = mix(color, table[0], seam);
    #endif
      return t >= table[12].x && t < table[12].y ? color : vec4(0.0);
    }
    #endif

    void main() {
    #if defined(BLUR)
      vec4 color = texture2D(image, vPlace) * table[3].x
        + (texture2D(image, vTap1) + texture2D(image, vTap2)) * table[3].y
        + (texture2D(image, vTap3) + texture2D(image, vTap4)) * table[3].z
        + (texture2D(image, vTap5) + texture2D(image, vTap6)) * table[3].w;
    #elif defined(TINT)
      vec4 texel = texture2D(image, vPlace);
      vec4 color = texel * vExtra.y + vColor * texel.a;
    #elif defined(SOLIDIFY)
      vec4 texel = texture2D(image, vPlace);
      vec4 color = texel / max(texel.a, 0.02) * vColor;
    #elif defined(CONVERT)
      vec4 texel = texture2D(image, vPlace);
    #ifdef CHROMA
      texel.yzw = texture2D(chroma, vChroma).rga;
    #endif
    #ifdef PLANAR
      texel.z = texture2D(cr, vChroma).r;
    #endif
      vec4 sum = table[3] * texel.x + table[4] * texel.y + table[5] * texel.z + table[6] * texel.w + table[7];
      vec4 color = clamp(sum, 0.0, 1.0) * vColor;
    #elif defined(VERBATIM)
      vec4 color = texture2D(image, vPlace);
    #elif defined(TEXTURE)
      vec4 color = texture2D(image, vPlace) * vColor;
    #elif defined(RAMP)
      vec4 color = ramp() * vColor;
    #else
      vec4 color = vColor;
    #endif
    #if defined(CHAIN)
      for (int index = 0; index < \(FilterFunction.longestList); index++) {
        if (index < matrixCount) {
          color.rgb = filtered(color, filterRows[3 * index], filterRows[3 * index + 1], filterRows[3 * index + 2]);
        }
      }
    #elif defined(MATRIX)
      color.rgb = filtered(color, filterRows[0], filterRows[1], filterRows[2]);
    #elif defined(OPACITY)
      color = vec4(clamp(dot(color.rgb, filterRows[0].rgb) + filterRows[0].w, 0.0, 1.0));
    #endif
    #ifdef DITHER
      color.rgb += (fract(dot(fract(vGrain), vec2(2.25, 1.0))) - 0.5) * (color.a / 255.0);
    #endif

    #if defined(OUTLINE)
      vec2 own = edge(min(vShape.xy, vShape.zw), vExtra.x, vOutline.yzw);
      float coverage = clamp(0.5 - own.x * own.y, 0.0, 1.0) - clamp(0.5 - (own.x + vOutline.x) * own.y, 0.0, 1.0);
    #elif defined(SHAPE)
      vec2 past = vExtra.x - min(vShape.xy, vShape.zw);
      float coverage = clamp(vExtra.x - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0) + 0.5, 0.0, 1.0);
    #elif defined(CLIP)
      float coverage = 1.0;
    #endif
    #ifdef CLIP
      vec4 inside = vClip / vExtra.z;
      vec2 side = inside.y > inside.w ? vClipRadii.zw : vClipRadii.xy;
      float radius = inside.x > inside.z ? side.y : side.x;
      vec2 limit = edge(min(inside.xy, inside.zw), radius, vClipStyle);
      coverage = min(coverage, clamp(0.5 - limit.x * limit.y, 0.0, 1.0));
    #endif
    #if defined(SHAPE) || defined(CLIP)
      color *= coverage;
    #endif
    #ifdef CUT
      // The part behind a crossing plane is drawn so that, with the part in front over it, no seam is left.
      vec4 kept = clamp(vCut + 0.5, 0.0, 1.0);
      color *= kept.x * kept.y;
      color *= kept.z * kept.w / max(1.0 - color.a * (1.0 - kept.z * kept.w), 0.002);
    #endif
      gl_FragColor = color;
    }
    """
}
