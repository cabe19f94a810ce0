# The language, warnings and standard library.
include(CheckCXXSourceCompiles)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(MSVC)
    add_compile_options(/W3 /bigobj)
else()
    # Options structs have defaults for every member and are filled in by name.
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
    if(TIDEMARK_WERROR)
        add_compile_options(-Werror)
    endif()
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # g++ takes the standard containers in such structs for uninitialised.
    add_compile_options(-Wno-maybe-uninitialized)
endif()
if(WIN32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
endif()

# libc++ 18 and 19, as in Xcode 16, hide std::jthread behind a flag.
set(uses_jthread "#include <thread>\nint main() { return std::jthread().joinable(); }")
check_cxx_source_compiles("${uses_jthread}" TIDEMARK_HAS_JTHREAD)
if(NOT TIDEMARK_HAS_JTHREAD)
    string(APPEND CMAKE_CXX_FLAGS " -fexperimental-library")
    check_cxx_source_compiles("${uses_jthread}" TIDEMARK_HAS_EXPERIMENTAL_JTHREAD)
    if(NOT TIDEMARK_HAS_EXPERIMENTAL_JTHREAD)
        message(FATAL_ERROR "This compiler has no std::jthread: use g++ 12, clang 18, Xcode 16 or later.")
    endif()
endif()
