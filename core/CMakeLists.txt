file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tidemark_core STATIC ${sources})
target_include_directories(tidemark_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(tidemark_core PUBLIC TIDEMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tidemark_core
    PUBLIC Qt6::Core tl::expected Threads::Threads
    PRIVATE Qt6::Network Qt6::Sql PkgConfig::hiredis spdlog::spdlog fmt::fmt)
target_precompile_headers(tidemark_core PRIVATE <QCoreApplication> <QStringList> <chrono> <functional> <map> <tl/expected.hpp>)
