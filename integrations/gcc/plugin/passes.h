// The allow-list: the only passes that a mode can refuse, by their names in -fdump-passes.
#pragma once

#include <array>

#include "integrations/gcc/versions.h"
#include "predictor/properties.h"

namespace mlwrap::plugin {

// The pass runs if the property's value is at least `level`.
struct PassRow {
  const char* name;
  Property property;
  uint8_t level;
  // The releases of GCC in which the name means this run.
  int since = gcc::kOldestKnown;
  int until = gcc::kNewestKnown;

  [[nodiscard]] constexpr bool holds_for(int major) const {
    return major >= since && major <= until;
  }
};

// Some passes look optional and are not, so they are missing here:
// - loop2's gate frees the loop tree, which IRA relies on; split3 makes instructions that `final`
//   cannot do without; switchlower1, veclower21 and cplxlower1 lower for later passes.
// - ccp2, objsz and fab resolve fortify checks and builtins; the last round of dead code
//   elimination, which is dce7 until GCC 12 and then cddce3, removes what they orphan.
// - local-pure-const2 finds functions that never return, and so removes what follows their calls.
// - waccess3 gives its warnings even at -O0.
// - tailr2 and tailc keep stacks flat.
// Others must share a property: bbro repairs what bbpart leaves, and vect what ifcvt leaves.
inline constexpr std::array kPasses{
    PassRow{"tree-post_ipa_warn1", Property::latewarn, 1},
    PassRow{"tree-waccess2", Property::latewarn, 1, 12},
    PassRow{"tree-cunrolli", Property::unroll, 1},
    PassRow{"tree-backprop", Property::scals, 2},
    PassRow{"tree-phiprop2", Property::scals, 1, 14},
    PassRow{"tree-phiprop", Property::scals, 1, 11, 13},
    PassRow{"tree-forwprop2", Property::forwprop, 1},
    PassRow{"tree-alias", Property::alias, 1},
    PassRow{"tree-fre3", Property::fre, 1},
    PassRow{"tree-mergephi2", Property::scals, 1},
    PassRow{"tree-threadfull1", Property::thread, 1, 12},
    PassRow{"tree-thread1", Property::thread, 1, 11, 11},
    PassRow{"tree-vrp1", Property::vrp, 1},
    PassRow{"tree-bounds", Property::latewarn, 1, 15},
    PassRow{"tree-dse2", Property::dse, 1},
    PassRow{"tree-dce2", Property::dce, 1},
    PassRow{"tree-cdce", Property::idioms, 1},
    PassRow{"tree-cselim", Property::phiopt, 1},
    PassRow{"tree-copyprop1", Property::scals, 2},
    PassRow{"tree-ifcombine", Property::phiopt, 1},
    PassRow{"tree-mergephi3", Property::scals, 1},
    PassRow{"tree-phiopt2", Property::phiopt, 1},
    PassRow{"tree-ch2", Property::header, 1},
    PassRow{"tree-sra", Property::sra, 1},
    PassRow{"tree-thread1", Property::thread, 2, 12},
    PassRow{"tree-thread2", Property::thread, 2, 11, 11},
    PassRow{"tree-dom2", Property::dom, 1},
    PassRow{"tree-copyprop2", Property::scals, 1},
    PassRow{"tree-isolate-paths", Property::paths, 1},
    PassRow{"tree-reassoc1", Property::reassoc, 1},
    PassRow{"tree-dce3", Property::dce, 2},
    PassRow{"tree-forwprop3", Property::forwprop, 3},
    PassRow{"tree-phiopt3", Property::phiopt, 3},
    PassRow{"tree-ccp3", Property::scals, 2},
    PassRow{"tree-pow", Property::idioms, 1, 15},
    PassRow{"tree-powcabs", Property::idioms, 1, 13, 14},
    PassRow{"tree-bswap", Property::idioms, 1},
    PassRow{"tree-laddress", Property::vect, 1},
    PassRow{"tree-lim2", Property::lim, 1},
    PassRow{"tree-walloca2", Property::latewarn, 1},
    PassRow{"tree-pre", Property::pre, 1},
    PassRow{"tree-sink1", Property::sink, 1, 12},
    PassRow{"tree-sink", Property::sink, 1, 11, 11},
    PassRow{"tree-dse3", Property::dse, 3},
    PassRow{"tree-dce4", Property::dce, 2},
    PassRow{"tree-loop", Property::loops, 1},
    PassRow{"tree-unswitch", Property::loopnest, 1},
    PassRow{"tree-lsplit", Property::loopnest, 1},
    PassRow{"tree-lversion", Property::loopnest, 1},
    PassRow{"tree-unrolljam", Property::loopnest, 1},
    PassRow{"tree-ldist", Property::loopnest, 1},
    PassRow{"tree-crc", Property::loopnest, 1, 15},
    PassRow{"tree-linterchange", Property::loopnest, 1},
    PassRow{"tree-copyprop3", Property::scals, 1},
    PassRow{"tree-ch_vect", Property::vect, 1},
    PassRow{"tree-ifcvt", Property::vect, 1},
    PassRow{"tree-vect", Property::vect, 1},
    PassRow{"tree-pcom", Property::loopnest, 1},
    PassRow{"tree-cunroll", Property::unroll, 1},
    PassRow{"tree-fre4", Property::fre, 2},
    PassRow{"tree-dse4", Property::dse, 3, 12},
    PassRow{"tree-slp1", Property::slp, 1},
    PassRow{"tree-ivopts", Property::ivopts, 1},
    PassRow{"tree-lim4", Property::lim, 2},
    PassRow{"tree-slp2", Property::slp, 1},
    PassRow{"tree-sincos", Property::idioms, 1},
    PassRow{"tree-reassoc2", Property::reassoc, 2},
    PassRow{"tree-slsr", Property::slsr, 1},
    PassRow{"tree-split-paths", Property::paths, 1},
    PassRow{"tree-tracer", Property::paths, 1},
    PassRow{"tree-fre5", Property::fre, 2},
    PassRow{"tree-thread2", Property::thread, 4, 12},
    PassRow{"tree-thread3", Property::thread, 4, 11, 11},
    PassRow{"tree-dom3", Property::dom, 2},
    PassRow{"tree-strlen1", Property::strlen, 1},
    PassRow{"tree-threadfull2", Property::thread, 3, 12},
    PassRow{"tree-thread4", Property::thread, 3, 11, 11},
    PassRow{"tree-vrp2", Property::vrp, 2},
    PassRow{"tree-ccp4", Property::scals, 3, 12},
    PassRow{"tree-copyprop5", Property::scals, 3, 11, 11},
    PassRow{"tree-wrestrict", Property::latewarn, 1},
    PassRow{"tree-dse5", Property::dse, 2, 12},
    PassRow{"tree-dse4", Property::dse, 2, 11, 11},
    PassRow{"tree-dce7", Property::dce, 3, 13},
    PassRow{"tree-cddce3", Property::dce, 3, 11, 12},
    PassRow{"tree-forwprop4", Property::forwprop, 2},
    PassRow{"tree-sink2", Property::sink, 2, 12},
    PassRow{"tree-phiopt4", Property::phiopt, 2},
    PassRow{"tree-widening_mul", Property::idioms, 1},
    PassRow{"tree-store-merging", Property::idioms, 1},
    PassRow{"tree-sccopy2", Property::scals, 3, 14},
    PassRow{"tree-uninit1", Property::latewarn, 1},
    PassRow{"tree-modref2", Property::summary, 1},
    PassRow{"tree-uncprop1", Property::scals, 1},

    PassRow{"rtl-cse1", Property::cse, 1},
    PassRow{"rtl-fwprop1", Property::fwprop, 1},
    PassRow{"rtl-cprop1", Property::cprop, 1},
    PassRow{"rtl-rtl pre", Property::gcse, 1},
    PassRow{"rtl-hoist", Property::gcse, 1},
    PassRow{"rtl-cprop2", Property::cprop, 3},
    PassRow{"rtl-cse_local", Property::cse, 2},
    PassRow{"rtl-ce1", Property::ifcvt, 1},
    PassRow{"rtl-loop2_invariant", Property::invariant, 1},
    PassRow{"rtl-loop2_unroll", Property::unroll, 1},
    PassRow{"rtl-cprop3", Property::cprop, 2},
    PassRow{"rtl-stv1", Property::stv, 1},
    PassRow{"rtl-cse2", Property::cse, 2},
    PassRow{"rtl-dse1", Property::rtldse, 1},
    PassRow{"rtl-fwprop2", Property::fwprop, 2},
    PassRow{"rtl-ud_dce", Property::rtldce, 1},
    PassRow{"rtl-ext_dce", Property::extension, 1, 15},
    PassRow{"rtl-combine", Property::combine, 1},
    PassRow{"rtl-late_combine1", Property::latecombine, 1, 15},
    PassRow{"rtl-x86_cse", Property::stv, 1, 16},
    PassRow{"rtl-stv2", Property::stv, 1},
    PassRow{"rtl-ce2", Property::ifcvt, 2},
    PassRow{"rtl-jump_after_combine", Property::combine, 1},
    PassRow{"rtl-bbpart", Property::layout, 1},
    PassRow{"rtl-sched1", Property::sched, 1},
    PassRow{"rtl-dep_fusion1", Property::sched, 1, 16},
    PassRow{"rtl-postreload", Property::postreload, 1},
    PassRow{"rtl-late_combine2", Property::latecombine, 2, 15},
    PassRow{"rtl-gcse2", Property::gcse, 1},
    PassRow{"rtl-ree", Property::postreload, 1},
    PassRow{"rtl-cmpelim", Property::postreload, 1},
    PassRow{"rtl-dse2", Property::rtldse, 2},
    PassRow{"rtl-csa", Property::peephole, 1},
    PassRow{"rtl-jump2", Property::crossjump, 1},
    PassRow{"rtl-peephole2", Property::peephole, 1},
    PassRow{"rtl-ce3", Property::ifcvt, 3},
    PassRow{"rtl-dep_fusion2", Property::sched, 1, 16},
    PassRow{"rtl-fold_mem_offsets", Property::offsets, 1, 14},
    PassRow{"rtl-cprop_hardreg", Property::postreload, 1},
    PassRow{"rtl-rtl_dce", Property::rtldce, 1},
    PassRow{"rtl-bbro", Property::layout, 1},
    PassRow{"rtl-sched2", Property::sched, 1},
};

}  // namespace mlwrap::plugin
