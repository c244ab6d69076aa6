// The words of the language for SIMT.
#pragma once
