// Gives older releases of GCC the names by which the plugin knows things. Only gcc.h includes this.
#pragma once

#if BUILDING_GCC_MAJOR < 12
#define OPTION_SET_P(option) global_options_set.x_##option
#define EAF_NO_DIRECT_ESCAPE (EAF_NOESCAPE | EAF_NODIRECTESCAPE)
#define EAF_NO_DIRECT_CLOBBER EAF_NOCLOBBER
#endif

#if BUILDING_GCC_MAJOR < 14
#define last_nondebug_stmt last_stmt
#endif
