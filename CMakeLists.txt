cmake_minimum_required(VERSION 4.4)
project(Tidemark VERSION 0.2.0 LANGUAGES CXX)

option(TIDEMARK_WINDOW "Build the window as well as tidemark-cli" ON)
option(TIDEMARK_KEYCHAIN "Keep passwords in the system's keychain, if QtKeychain is found" ON)
option(TIDEMARK_TESTS "Build the tests" ON)
option(TIDEMARK_WERROR "Treat compiler warnings as errors" OFF)

set(TIDEMARK_ID org.tidemark.Tidemark) # names the desktop entry, the icon and the AppStream data
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(cmake/compiler.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Sql)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis>=0.14.1)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)
find_package(spdlog REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(core)
if(TIDEMARK_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts)
    add_subdirectory(widgets)
endif()
add_subdirectory(app)
if(TIDEMARK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

include(cmake/install.cmake)
include(cmake/debian.cmake)
