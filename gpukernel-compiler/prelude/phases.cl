// Moves a block's shared memory to its frames at the end of a phase, and back at the next one's start.

GK_INLINE void gk_restore_shared(local uchar *array, global uchar *frame, uint bytes, uint thread, uint threads) {
    for (uint word = thread; word < bytes / 4; word += threads) ((local gk_word *)array)[word] = ((global gk_word *)frame)[word];
}

GK_INLINE void gk_save_shared(local uchar *array, global uchar *frame, uint bytes, uint thread, uint threads) {
    for (uint word = thread; word < bytes / 4; word += threads) ((global gk_word *)frame)[word] = ((local gk_word *)array)[word];
}

// Some threads may have exited, so the others draw pieces from a counter that starts at zero.
GK_INLINE void gk_save_shared_apart(local uchar *array, global uchar *frame, uint bytes, global uchar *counter) {
    for (uint start; (start = atomic_add((global uint *)counter, 64)) < bytes;) {
        gk_save_shared(array + start, frame + start, min(bytes - start, 64u), 0, 1);
    }
}
