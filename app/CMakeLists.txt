add_library(tidemark_options STATIC options.cpp)
target_link_libraries(tidemark_options PUBLIC tidemark_core CLI11::CLI11)

file(GLOB sources CONFIGURE_DEPENDS demo/*.cpp)
add_library(tidemark_demo STATIC ${sources})
target_link_libraries(tidemark_demo PUBLIC tidemark_core)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tidemark-cli ${sources})
target_link_libraries(tidemark-cli PRIVATE tidemark_options tidemark_demo Qt6::Network PkgConfig::microhttpd)
target_precompile_headers(tidemark-cli PRIVATE <QCoreApplication> <QJsonObject> <functional> <map> <expected>)
# Thousands of families make millions of small allocations. The sanitizers' builds need an allocator of their own.
find_library(TIDEMARK_MIMALLOC mimalloc)
if(LINUX AND TIDEMARK_MIMALLOC)
    target_link_libraries(tidemark-cli PRIVATE $<$<CONFIG:Release>:${TIDEMARK_MIMALLOC}>)
endif()

if(TIDEMARK_WINDOW)
    file(GLOB sources CONFIGURE_DEPENDS gui/*.cpp gui/*.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(tidemark_gui STATIC ${sources})
    set_target_properties(tidemark_gui PROPERTIES AUTOMOC ON)
    target_link_libraries(tidemark_gui PUBLIC tidemark_widgets tidemark_demo)

    add_executable(tidemark gui/main.cpp)
    target_compile_definitions(tidemark PRIVATE TIDEMARK_ID="${TIDEMARK_ID}")
    target_link_libraries(tidemark PRIVATE tidemark_gui tidemark_options)
endif()
