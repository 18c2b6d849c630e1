// root.glsl: the correctly rounded square root, which the host's sqrtf() gives and a driver's need not.
// The driver's is only a guess here; integers decide.

// x is zero or a positive normal number.
float exact_sqrt(float x) {
    if (x == 0.0) return 0.0;
    // x = n * 4^half_exponent, with n from 2^46 to 2^48, so that its root is a whole mantissa.
    uint mantissa = (floatBitsToUint(x) & 0x7FFFFFu) | 0x800000u;
    int exponent = int(floatBitsToUint(x) >> 23) - 150;
    int shift = 24 - (exponent & 1);
    int half_exponent = (exponent - shift) >> 1;
    uint n_low = mantissa << shift;

    // The guess is a few units off, so n - root^2 is small, and the low words alone give it.
    int root = int(sqrt(float(mantissa) * float(1 << shift)));
    root += int(round(float(int(n_low - uint(root) * uint(root))) / float(2 * root)));
    // The nearest root has (root - 1/2)^2 < n < (root + 1/2)^2.
    int rest = int(n_low - uint(root) * uint(root));
    root += int(rest > root) - int(rest <= -root);
    return float(root) * uintBitsToFloat(uint(half_exponent + 127) << 23);
}
