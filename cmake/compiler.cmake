# The language, warnings and standard library.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Tidemark needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                        "Delete the build folder, and name a newer one in CXX.")
endif()

set(CMAKE_CXX_STANDARD 23)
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
    # The programs must run where the system's C++ library is older than the compiler's. Qt keeps to the system's.
    add_link_options("$<$<AND:$<CONFIG:Release>,$<PLATFORM_ID:Linux>>:-static-libstdc++;LINKER:--exclude-libs=libstdc++.a>")
endif()
if(WIN32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
endif()
