# `cpack`, in the build folder, makes a relocatable archive, and a .deb where dpkg is at hand.
set(TRC_PACKAGER "The trc maintainers" CACHE STRING "Who the packages name as their maintainer")

find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
elseif(DPKG_SHLIBDEPS)
    set(CPACK_GENERATOR TGZ DEB)
else()
    set(CPACK_GENERATOR TGZ)
endif()

string(TOLOWER "trc-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "${TRC_PACKAGER}")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION embedded)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Reads Percepio TraceRecorder snapshots and streams, ITM and DWT over SWO,
PTM and ETM instruction trace, and Perfetto and Fuchsia traces.")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/packaging/prerm")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# These are loaded at first use, and trc works without them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "zlib1g, libelf1, libdw1, libopencsd1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb-multiarch, openocd")

include(CPack)
