// The names of easings, both ways.
#include "base/easing.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/nearest.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define OVERSHOOT 1.70158F

// The names of one curve as In, Out and InOut; NULL where a direction has none.
static const struct {
    const char *names[3];
    ak_curve curve;
    float parameter;
} spellings[] = {
    {{"linear"}, AK_CURVE_LINEAR, 0},
    {{NULL, "step"}, AK_CURVE_CONSTANT, 0},
    {{"cubic"}, AK_CURVE_TANGENTS, 0},

    // Tweens
    {{"ease_in", "ease_out", "ease_in_out"}, AK_CURVE_QUADRATIC, 0},
    {{"ease_in_quad", "ease_out_quad", "ease_in_out_quad"}, AK_CURVE_QUADRATIC, 0},
    {{"ease_in_cubic", "ease_out_cubic", "ease_in_out_cubic"}, AK_CURVE_CUBIC, 0},
    {{"ease_in_back", "ease_out_back"}, AK_CURVE_BACK, OVERSHOOT},
    {{NULL, NULL, "ease_in_out_back"}, AK_CURVE_BACK, OVERSHOOT * 1.525F},
    {{"ease_in_elastic", "ease_out_elastic"}, AK_CURVE_ELASTIC, 0.3F},
    {{"ease_in_bounce", "ease_out_bounce"}, AK_CURVE_BOUNCE, 0},

    // Bevy
    {{"Linear"}, AK_CURVE_LINEAR, 0},
    {{"QuadraticIn", "QuadraticOut", "QuadraticInOut"}, AK_CURVE_QUADRATIC, 0},
    {{"CubicIn", "CubicOut", "CubicInOut"}, AK_CURVE_CUBIC, 0},
    {{"QuarticIn", "QuarticOut", "QuarticInOut"}, AK_CURVE_QUARTIC, 0},
    {{"QuinticIn", "QuinticOut", "QuinticInOut"}, AK_CURVE_QUINTIC, 0},
    {{"SineIn", "SineOut", "SineInOut"}, AK_CURVE_SINE, 0},
    {{"CircularIn", "CircularOut", "CircularInOut"}, AK_CURVE_CIRCULAR, 0},
    {{"ExponentialIn", "ExponentialOut", "ExponentialInOut"}, AK_CURVE_EXPONENTIAL, 0},
    {{"SmoothStepIn", "SmoothStepOut", "SmoothStep"}, AK_CURVE_SMOOTHSTEP, 0},
    {{"SmootherStepIn", "SmootherStepOut", "SmootherStep"}, AK_CURVE_SMOOTHERSTEP, 0},
    {{"BackIn", "BackOut"}, AK_CURVE_BACK, OVERSHOOT},
    {{NULL, NULL, "BackInOut"}, AK_CURVE_BACK, OVERSHOOT + 1.525F},
    {{"ElasticIn", "ElasticOut"}, AK_CURVE_ELASTIC, 0.3F},
    {{NULL, NULL, "ElasticInOut"}, AK_CURVE_ELASTIC, 0.45F},
    {{"BounceIn", "BounceOut", "BounceInOut"}, AK_CURVE_BEVY_BOUNCE, 0},

    // Roblox's pose styles. Its older Cubic has In and Out the wrong way round.
    {{"Roblox.Linear.In", "Roblox.Linear.Out", "Roblox.Linear.InOut"}, AK_CURVE_LINEAR, 0},
    {{"Roblox.Constant.In", "Roblox.Constant.Out", "Roblox.Constant.InOut"}, AK_CURVE_CONSTANT, 0},
    {{"Roblox.CubicV2.In", "Roblox.CubicV2.Out", "Roblox.CubicV2.InOut"}, AK_CURVE_CUBIC, 0},
    {{"Roblox.Cubic.Out", "Roblox.Cubic.In", "Roblox.Cubic.InOut"}, AK_CURVE_CUBIC, 0},
    {{"Roblox.Bounce.In", "Roblox.Bounce.Out", "Roblox.Bounce.InOut"}, AK_CURVE_BOUNCE, 0},
    {{"Roblox.Elastic.In", "Roblox.Elastic.Out"}, AK_CURVE_ELASTIC, 0.3F},
    {{NULL, NULL, "Roblox.Elastic.InOut"}, AK_CURVE_ELASTIC, 0.45F},
};

// Names that take a number. A space stands for any number of spaces, and # for the number.
static const struct {
    const char *pattern;
    ak_curve curve;
    ak_ease_direction direction;
} patterns[] = {
    // Bevy
    {"Elastic( # )", AK_CURVE_SPRING, AK_EASE_OUT},
    {"Steps( # , Start )", AK_CURVE_STEPS, AK_EASE_IN},
    {"Steps( # , End )", AK_CURVE_STEPS, AK_EASE_OUT},
    {"Steps( # , Both )", AK_CURVE_STEPS, AK_EASE_IN_OUT},
    {"Steps( # , None )", AK_CURVE_INNER_STEPS, AK_EASE_IN},

    // So that every easing that C can describe has a name
    {"BackIn( # )", AK_CURVE_BACK, AK_EASE_IN},
    {"BackOut( # )", AK_CURVE_BACK, AK_EASE_OUT},
    {"BackInOut( # )", AK_CURVE_BACK, AK_EASE_IN_OUT},
    {"ElasticIn( # )", AK_CURVE_ELASTIC, AK_EASE_IN},
    {"ElasticOut( # )", AK_CURVE_ELASTIC, AK_EASE_OUT},
    {"ElasticInOut( # )", AK_CURVE_ELASTIC, AK_EASE_IN_OUT},
    {"SpringIn( # )", AK_CURVE_SPRING, AK_EASE_IN},
    {"SpringOut( # )", AK_CURVE_SPRING, AK_EASE_OUT},
    {"SpringInOut( # )", AK_CURVE_SPRING, AK_EASE_IN_OUT},
};

// Not strtod, whose decimal point depends on the locale. Returns NULL if there is no number.
static const char *read_decimal(const char *text, float *number) {
    double digits = 0;
    double divisor = 0;
    const char *next = text;
    for (; next - text < 30; next++) {
        if (*next >= '0' && *next <= '9') {
            digits = digits * 10 + (*next - '0');
            divisor *= 10;
        } else if (*next == '.' && divisor == 0) {
            divisor = 1;
        } else {
            break;
        }
    }
    *number = (float)(divisor > 0 ? digits / divisor : digits);
    bool has_digit = next - text > (divisor > 0 ? 1 : 0);
    return has_digit ? next : NULL;
}

static bool matches(const char *pattern, const char *text, float *number) {
    for (; *pattern != '\0' && text != NULL; pattern++) {
        if (*pattern == ' ') {
            text += strspn(text, " ");
        } else if (*pattern == '#') {
            text = read_decimal(text, number);
        } else {
            text = *text == *pattern ? text + 1 : NULL;
        }
    }
    return text != NULL && *text == '\0';
}

ak_status ak_easing_parse(const char *name, ak_easing *easing, ak_error *error) {
    ak_error unread;
    error = error != NULL ? error : &unread;
    if (!aki_check_text(error, "an easing's name", name) ||
        !aki_check_pointer(error, "easing", easing)) {
        return error->status;
    }
    for (size_t i = 0; i < AKI_COUNT_OF(spellings); i++) {
        for (int direction = AK_EASE_IN; direction <= AK_EASE_IN_OUT; direction++) {
            const char *known = spellings[i].names[direction];
            if (known != NULL && strcmp(known, name) == 0) {
                *easing = (ak_easing){spellings[i].curve, direction, spellings[i].parameter};
                return AK_OK;
            }
        }
    }
    for (size_t i = 0; i < AKI_COUNT_OF(patterns); i++) {
        ak_easing found = {patterns[i].curve, patterns[i].direction, 0};
        if (matches(patterns[i].pattern, name, &found.parameter)) {
            if (!aki_check_easing(error, found)) {
                return error->status;
            }
            *easing = found;
            return AK_OK;
        }
    }

    aki_nearest nearest = {.typed = name};
    for (size_t i = 0; i < AKI_COUNT_OF(spellings); i++) {
        for (int direction = AK_EASE_IN; direction <= AK_EASE_IN_OUT; direction++) {
            if (spellings[i].names[direction] != NULL) {
                aki_nearest_offer(&nearest, spellings[i].names[direction]);
            }
        }
    }
    aki_nearest_offer(&nearest, "Steps(4, End)");
    aki_nearest_offer(&nearest, "Elastic(20)");
    return AKI_FAIL(error, AK_ERROR_NOT_FOUND, "unknown easing \"%.100s\"%s", name,
                    aki_nearest_hint(&nearest));
}

// The fewest decimals that read_decimal turns back into `number`. Not %g, because of the locale.
static char *write_decimal(char *text, float number) {
    int decimals = 0;
    double scale = 1;
    for (; decimals < 28 && (float)(floor(number * scale + 0.5) / scale) != number; decimals++) {
        scale *= 10;
    }
    char digits[32];
    int count =
        snprintf(digits, sizeof digits, "%0*.0f", decimals + 1, floor(number * scale + 0.5));
    for (int i = 0; i < count; i++) {
        if (i == count - decimals) {
            *text++ = '.';
        }
        *text++ = digits[i];
    }
    return text;
}

static void write_pattern(char *text, const char *pattern, float number) {
    for (char previous = '\0'; *pattern != '\0'; previous = *pattern++) {
        if (*pattern == '#') {
            text = write_decimal(text, number);
        } else if (*pattern != ' ' || previous == ',') {
            *text++ = *pattern;
        }
    }
    *text = '\0';
}

ak_status ak_easing_name(ak_easing easing, char *name, ak_error *error) {
    ak_error unread;
    error = error != NULL ? error : &unread;
    if (!aki_check_easing(error, easing) || !aki_check_pointer(error, "name", name)) {
        return error->status;
    }
    if (easing.curve == AK_CURVE_TANGENTS || easing.curve == AK_CURVE_INNER_STEPS) {
        easing.direction = AK_EASE_IN; // these have no other
    }
    for (size_t i = 0; i < AKI_COUNT_OF(spellings); i++) {
        const char *known = spellings[i].names[easing.direction];
        if (known != NULL && spellings[i].curve == easing.curve &&
            spellings[i].parameter == easing.parameter) {
            memcpy(name, known, strlen(known) + 1);
            return AK_OK;
        }
    }
    for (size_t i = 0; i < AKI_COUNT_OF(patterns); i++) {
        if (patterns[i].curve == easing.curve && patterns[i].direction == easing.direction) {
            write_pattern(name, patterns[i].pattern, easing.parameter);
            return AK_OK;
        }
    }
    return AKI_FAIL(error, AK_ERROR_NOT_FOUND, "curve %d has no name", easing.curve);
}
