find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC tidemark_demo Qt6::Network Qt6::Sql Qt6::Test)
target_compile_definitions(test_support PUBLIC
    TIDEMARK_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" TIDEMARK_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
    TIDEMARK_CMAKE="${CMAKE_COMMAND}")
target_precompile_headers(test_support PRIVATE <QTest> <QJsonObject> <QProcess> <map> <random> <thread> <expected>)

# The linter reads the tests without building them, and needs only their generated moc files.
add_custom_target(test_moc_files)

# ThreadSanitizer cannot see the locks of Qt Test's watchdog thread, and this is the one option that leaves it out.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "sanitize=thread")
    set(test_arguments -callgrindchild)
endif()

# Each *_test.cpp is one program and one ctest test, labelled with its folder.
function(add_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        set(moc ${CMAKE_CURRENT_BINARY_DIR}/${name}.moc)
        qt_generate_moc(${source} ${moc})
        add_custom_target(${name}_moc DEPENDS ${moc})
        add_dependencies(test_moc_files ${name}_moc)

        add_executable(${name} ${source})
        add_dependencies(${name} ${name}_moc tidemark-cli)
        target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
        target_link_libraries(${name} PRIVATE test_support ${ARGN})
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        if(NOT ARGN AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
            target_precompile_headers(${name} REUSE_FROM test_support)
        endif()
        add_test(NAME ${folder}/${name} COMMAND ${name} ${test_arguments})
        set_tests_properties(${folder}/${name} PROPERTIES LABELS ${folder} TIMEOUT 600
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_DISABLE_STACK_DUMP=1;QT_LOGGING_RULES=tidemark.info=false")
    endforeach()
endfunction()

# Only the fuzz preset can link it, but every build compiles it.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "sanitize=fuzzer")
    add_executable(fuzz_parsers fuzz/parsers.cpp)
    target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzz_parsers OBJECT fuzz/parsers.cpp)
endif()
target_link_libraries(fuzz_parsers PRIVATE tidemark_core)

add_tests(unit)
add_tests(server)
add_library(empty_module MODULE support/module/empty.cpp)
target_compile_options(empty_module PRIVATE -fno-sanitize=all) # the server that loads it has no sanitizer
target_link_options(empty_module PRIVATE -fno-sanitize=all)
add_dependencies(advice_test empty_module)
target_compile_definitions(advice_test PRIVATE TIDEMARK_MODULE="$<TARGET_FILE:empty_module>")
if(TIDEMARK_WINDOW)
    add_tests(gui tidemark_gui)

    file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
    add_executable(bench ${sources})
    add_dependencies(bench tidemark tidemark-cli)
    target_link_libraries(bench PRIVATE test_support tidemark_gui)
    set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
