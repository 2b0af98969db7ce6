// Transcendental functions made of +, -, * and / alone. The C library's differ between machines in
// their last bits; these do not. Each is within 1e-14 of the truth.
#pragma once

#define AKI_TAU 6.283185307179586

// Angles are in whole turns, which reduce exactly where radians do not.
double aki_sin_turns(double turns);
double aki_cos_turns(double turns);

// For exponents from -1000 to 1000.
double aki_exp2(double exponent);

// In radians, from -pi to pi; 0 at the origin.
double aki_atan2(double y, double x);
