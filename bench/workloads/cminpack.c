// A least-squares curve fit and a nonlinear system, in argv[1] rounds.
//
// Both models are cheap to evaluate, so that the solvers do most of the work.
#include <cminpack.h>
#include <stdio.h>
#include <stdlib.h>

enum { kPeaks = 8, kParameters = 3 * kPeaks, kSamples = 200, kEquations = 60, kWork = 20000 };

static double work[kWork];

// One term of a spectrum; `peak` holds its height, centre and width.
static double lorentzian(const double* peak, int sample) {
  const double distance = (sample - peak[1]) / peak[2];
  return peak[0] / (1 + distance * distance);
}

// Gives the residuals, or their Jacobian when `request` is 2.
static int spectrum(void* data, int samples, int parameters, const double* x, double* residuals,
                    double* jacobian, int stride, int request) {
  const double* observed = data;
  for (int i = 0; i < samples; ++i) {
    double sum = 0;
    for (int j = 0; j < parameters; j += 3) {
      const double value = lorentzian(x + j, i);
      sum += value;
      if (request != 2) continue;
      const double distance = (i - x[j + 1]) / x[j + 2];
      const double slope = 2 * value * value * distance / (x[j] * x[j + 2]);
      jacobian[j * stride + i] = value / x[j];
      jacobian[(j + 1) * stride + i] = slope;
      jacobian[(j + 2) * stride + i] = slope * distance;
    }
    if (request != 2) residuals[i] = sum - observed[i];
  }
  return 0;
}

// Broyden's tridiagonal function.
static int tridiagonal(void* data, int count, const double* x, double* residuals, int request) {
  const double* constant = data;
  for (int i = 0; i < count; ++i) {
    const double before = i > 0 ? x[i - 1] : 0;
    const double after = i + 1 < count ? x[i + 1] : 0;
    residuals[i] = (3 - 2 * x[i]) * x[i] - before - 2 * after + *constant;
  }
  return 0;
}

static void fit(void) {
  static double jacobian[kSamples * kParameters];
  double x[kParameters], observed[kSamples], residuals[kSamples];
  int pivots[kParameters];
  for (int i = 0; i < kSamples; ++i) observed[i] = 0.05 * drand48();
  for (int j = 0; j < kParameters; j += 3) {
    x[j] = 2;
    x[j + 1] = 15 + 8 * j;
    x[j + 2] = 4;
    double peak[3];
    for (int k = 0; k < 3; ++k) peak[k] = x[j + k] + 2 * drand48() - 1;
    for (int i = 0; i < kSamples; ++i) observed[i] += lorentzian(peak, i);
  }
  const int status = lmder1(spectrum, observed, kSamples, kParameters, x, residuals, jacobian,
                            kSamples, 1e-10, pivots, work, kWork);
  printf("%d %.9f %.9f\n", status, x[1], enorm(kSamples, residuals));
}

static void solve(void) {
  double x[kEquations], residuals[kEquations];
  double constant = 0.5 + drand48();
  for (int i = 0; i < kEquations; ++i) x[i] = -1;
  const int status = hybrd1(tridiagonal, &constant, kEquations, x, residuals, 1e-10, work, kWork);
  printf("%d %.9f\n", status, x[0]);
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  srand48(1);
  for (int round = atoi(argv[1]); round > 0; --round) {
    fit();
    solve();
  }
}
