file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(tidemark_widgets STATIC ${sources})
set_target_properties(tidemark_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(tidemark_widgets PUBLIC tidemark_core Qt6::Widgets Qt6::Charts)
target_precompile_headers(tidemark_widgets PRIVATE
    <QApplication> <QBoxLayout> <QDialog> <QLabel> <QPainter> <QPushButton> <map> <expected>)

file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*)
qt_add_resources(tidemark_widgets built_in PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${PROJECT_SOURCE_DIR}/resources/icon.png ${manual})
