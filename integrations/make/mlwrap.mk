# Compiles through mlwrap, if it is on PATH. Include it after CC and CXX are set.
ifneq ($(shell command -v mlwrap),)
override CC := mlwrap $(filter-out mlwrap,$(CC))
override CXX := mlwrap $(filter-out mlwrap,$(CXX))
endif
